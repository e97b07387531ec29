#include <schemacheck/validate.hpp>

#include <algorithm>
#include <optional>
#include <utility>

#include "rules/native/native.hpp"
#include "rules/schema_rule.hpp"
#include "rules/subject_checks.hpp"
#include "schema/names.hpp"

namespace schemacheck {
namespace detail::rules {
namespace {

Survey survey_of(const Schema& schema) {
  Survey survey;
  bool has_default = false;
  // Without branches, which a processor could not foresee.
  for (const Argument argument : schema.arguments()) {
    has_default |= argument.default_value().has_value();
    survey.first_default += has_default ? 0 : 1;
    survey.has_list_size |= argument.list_size().has_value();
    survey.has_annotated_argument |= argument.alias().has_value();
  }
  for (const Argument returned : schema.returns()) {
    survey.has_list_size |= returned.list_size().has_value();
    survey.has_annotated_return |= returned.alias().has_value();
  }
  if (!survey.has_annotated_argument) return survey;
  for (const Argument argument : schema.arguments())
    survey.written_arguments += argument.is_write() ? 1 : 0;
  return survey;
}

}  // namespace

std::string_view effective_namespace(const Schema& schema, const ValidateOptions& options) {
  const std::string_view written = schema.namespace_name();
  return written.empty() ? options.library_namespace : written;
}

Subject::Subject(const Schema& checked, const ValidateOptions& chosen, const Evidence& shown)
    : Survey(survey_of(checked)),
      schema(checked),
      options(chosen),
      evidence(shown),
      arguments(checked.arguments()),
      returns(checked.returns()),
      is_custom(!schemacheck::schema::is_builtin_namespace(effective_namespace(checked, chosen)) &&
                checked.dialect() != Dialect::Native) {}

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
