#include <schemacheck/validate.hpp>

#include <cstddef>
#include <optional>

#include "rules/checks.hpp"
#include "rules/context.hpp"

namespace schemacheck {
namespace lint {
namespace {

/// What one pass over the arguments and returns finds. Most schemas then need few more rules.
struct Survey {
  std::size_t written_arguments = 0;
  bool has_annotated_argument = false;
  bool has_annotated_return = false;
};

void check_each_argument(Context& context, Survey& survey) {
  std::optional<Argument> last_defaulted;
  for (const Argument argument : context.arguments) {
    if (argument.list_size()) check_misread_list_size(context, argument);
    if (const std::optional<Alias> alias = argument.alias()) {
      survey.has_annotated_argument = true;
      if (alias->is_write()) ++survey.written_arguments;
      check_overridden_write(context, *alias);
    }
    if (const std::optional<Value> value = argument.default_value()) {
      last_defaulted = argument;
      if (!check_misread_default(context, argument, *value)) {
        check_default_type(context, argument, *value);
      }
    } else if (last_defaulted && !argument.is_kwarg_only()) {
      report_required_after_default(context, argument, *last_defaulted);
      last_defaulted.reset();  // one misplaced default is one mistake
    }
  }
}

void check_each_return(Context& context, Survey& survey) {
  for (const Argument returned : context.returns) {
    if (returned.list_size()) check_misread_list_size(context, returned);
    if (const std::optional<Alias> alias = returned.alias()) {
      survey.has_annotated_return = true;
      check_overridden_write(context, *alias);
    }
  }
}

void check_custom_operator(Context& context, const Survey& survey) {
  const bool writes = survey.written_arguments > 0;
  check_none_return(context);
  if (writes) {
    check_python_keyword(context);
  } else {
    check_no_effect(context);
  }
  // A tag has rules of its own, and `torch.compile` takes whatever meets them.
  if (!context.options.has_out_tag && !context.options.has_inplace_tag) {
    if (survey.has_annotated_argument || survey.has_annotated_return) check_aliased_return(context);
    if (writes) check_unsupported_mutation(context);
  }
  if (context.wants("prefer-symint")) check_prefer_symint(context);
  if (context.wants("output-name")) check_output_name(context);
}

}  // namespace
}  // namespace lint

// A rule runs after those that it defers to.
std::vector<Diagnostic> validate(const Schema& schema, const ValidateOptions& options) {
  lint::Context context(schema, options);
  if (schema.dialect() == Dialect::Native) lint::check_native(context);
  if (!options.library_namespace.empty()) lint::check_namespace_mismatch(context);
  lint::check_tag_mismatch(context);

  lint::Survey survey;
  lint::check_each_argument(context, survey);
  lint::check_each_return(context, survey);
  lint::check_duplicate_argument(context);
  lint::check_dropped_annotation(context);
  if (survey.has_annotated_return) lint::check_unbound_alias(context);
  if (survey.written_arguments > 1) lint::check_shared_alias(context);
  if (context.is_custom()) lint::check_custom_operator(context, survey);
  return context.take_diagnostics();
}

}  // namespace schemacheck
