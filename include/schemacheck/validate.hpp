#pragma once

#include <cstddef>
#include <optional>
#include <span>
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

/// A diagnostic of one schema among many. Its spans are offsets into that schema's text.
struct RegistryDiagnostic {
  std::size_t schema = 0;  ///< A position in the validated sequence.
  Diagnostic diagnostic;
  /// For `duplicate-operator`, the position of the schema that defines the operator first.
  std::optional<std::size_t> first_definition{};
};

/// Validates schemas that are registered together: each on its own, and `duplicate-operator`.
/// In the order of the schemas, then in text order.
SCHEMACHECK_API std::vector<RegistryDiagnostic> validate(std::span<const Schema> schemas,
                                                         const ValidateOptions& options = {});

}  // namespace schemacheck
