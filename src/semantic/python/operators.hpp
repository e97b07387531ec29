#pragma once

#include <optional>

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

struct NamedOperator {
  OperatorName name;
  /// The expression spells the operator's name, and does not reach it through a variable.
  bool is_spelt = false;
  /// The expression is an attribute of the operator, such as `_schema`.
  bool is_attribute = false;
};

/// The operator that `expression`, which has this symbol, stands for.
std::optional<NamedOperator> operator_of(const Modules& modules, const Module& module,
                                         Syntax expression, const Symbol& symbol);

/// The same for an `External`. Its name maps to the parts of `expression` that spell it, or else
/// to `where`.
std::optional<NamedOperator> external_operator(const Modules& modules, const Symbol& symbol,
                                               Location where, Syntax expression = {});

}  // namespace schemacheck::semantic::python
