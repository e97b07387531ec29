#pragma once

#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/rules.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

struct ValidateOptions {
  RuleSet rules = RuleSet::defaults();
  TorchRange torch{};
  /// The namespace of the defining library, for a schema that does not write one.
  std::string_view library_namespace{};
  /// Whether the operator is registered with `Tag.out` or `Tag.inplace`.
  bool has_out_tag = false;
  bool has_inplace_tag = false;
};

/// What PyTorch's parser lets through, in text order. A schema parsed as `Dialect::Native` is also
/// held to torchgen's rules.
SCHEMACHECK_API std::vector<Diagnostic> validate(const Schema& schema,
                                                 const ValidateOptions& options = {});

}  // namespace schemacheck
