#include <schemacheck/validate.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include "rules/names.hpp"
#include "rules/native/native.hpp"
#include "rules/schema_rule.hpp"
#include "rules/subject_checks.hpp"

namespace schemacheck {
namespace detail::rules {

std::string_view effective_namespace(const Schema& schema, const ValidateOptions& options) {
  const std::string_view written = schema.namespace_name();
  return written.empty() ? options.library_namespace : written;
}

Subject::Subject(const Schema& checked, const ValidateOptions& chosen, const Evidence& shown)
    : schema(checked),
      options(chosen),
      evidence(shown),
      arguments(checked.arguments()),
      returns(checked.returns()),
      is_custom(!is_one_of(effective_namespace(checked, chosen), {"aten", "prim", "prims"}) &&
                checked.dialect() != Dialect::Native),
      first_default(arguments.size()) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument argument = arguments[i];
    has_list_size = has_list_size || argument.list_size();
    if (i < first_default && argument.default_value()) first_default = i;
    if (const std::optional<Alias> alias = argument.alias()) {
      has_annotated_argument = true;
      if (alias->is_write()) ++written_arguments;
    }
  }
  for (const Argument returned : returns) {
    has_list_size = has_list_size || returned.list_size();
    has_annotated_return = has_annotated_return || returned.alias();
  }
}

void check_schema(const Subject& subject, Reporter& reporter) {
  if (subject.schema.dialect() == Dialect::Native) native::check(subject, reporter);
  run_subject_checks(reporter, subject);
}

}  // namespace detail::rules

std::vector<Diagnostic> validate(const Schema& schema, const ValidateOptions& options) {
  const detail::rules::Evidence no_project;
  detail::rules::Reporter reporter(options.rules);
  check_schema(detail::rules::Subject(schema, options, no_project), reporter);
  std::vector<Diagnostic> found;
  if (reporter.empty()) return found;
  for (support::Finding& finding : std::move(reporter).take_findings()) {
    found.push_back(std::move(finding.diagnostic));
  }
  std::stable_sort(found.begin(), found.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return a.span.begin < b.span.begin;
  });
  return found;
}

}  // namespace schemacheck
