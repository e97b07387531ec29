#include <schemacheck/validate.hpp>

#include <fmt/format.h>

#include "support/quote.hpp"

namespace schemacheck {

std::vector<Diagnostic> validate(const Schema& schema, const ValidateOptions& options) {
  std::vector<Diagnostic> found;
  const std::string_view written = schema.namespace_name();
  if (!written.empty() && !options.library_namespace.empty() &&
      written != options.library_namespace && options.rules.contains("namespace-mismatch")) {
    found.push_back({"namespace-mismatch", Severity::Error, schema.namespace_span(),
                     fmt::format("namespace {} is not the library's, {}", support::quote(written),
                                 support::quote(options.library_namespace))});
  }
  return found;
}

}  // namespace schemacheck
