#include <set>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "crosscheck/findings.hpp"
#include "crosscheck/python_rules.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::crosscheck {
namespace {

constexpr std::string_view mutates_args_code = "mutates-args-mismatch";

/// A name of `mutates_args` that the schema does not mark.
support::Finding unmarked_name(const Operator& op, const sources::MutatedArguments::Name& name) {
  const std::string quoted = support::quote(name.text);
  support::Suggester suggester(name.text);
  for (const Argument argument : op.schema->arguments()) {
    if (argument.name() != name.text) {
      suggester.consider(argument.name());
      continue;
    }
    support::Finding finding = make_finding(
        mutates_args_code, op.file, name.span,
        fmt::format("`mutates_args` names {}, which the schema does not mark with `!`", quoted));
    finding.related.push_back(
        {op.file, op.definition->schema.to_file(argument.span()), "declared here"});
    return finding;
  }
  support::Finding finding =
      make_finding(mutates_args_code, op.file, name.span,
                   fmt::format("`mutates_args` names {}, which is not an argument of {}", quoted,
                               support::quote(op.name.display())));
  if (const auto closest = suggester.best()) {
    add_note(finding, Note::Kind::Help, fmt::format("did you mean {}?", support::quote(*closest)));
  }
  return finding;
}

/// The first disagreement, as PyTorch raises once.
std::optional<support::Finding> compare_mutated(const Operator& op,
                                                const sources::MutatedArguments& mutated) {
  if (mutated.is_string) {
    // PyTorch makes a set of the string's letters, which may by chance be the right names.
    if (mutated.names.front().text.size() <= 1) return std::nullopt;
    support::Finding finding =
        make_finding(mutates_args_code, op.file, mutated.span,
                     "with a `schema`, `mutates_args` must be a collection of names, not a string");
    add_note(finding, Note::Kind::Help, "list the arguments that the schema marks with `!`");
    return finding;
  }
  std::set<std::string_view> marked;
  for (const Argument argument : op.schema->arguments()) {
    if (argument.is_write()) marked.insert(argument.name());
  }
  std::set<std::string_view> listed;
  for (const sources::MutatedArguments::Name& name : mutated.names) {
    if (!marked.contains(name.text)) return unmarked_name(op, name);
    listed.insert(name.text);
  }
  for (const Argument argument : op.schema->arguments()) {
    if (!argument.is_write() || listed.contains(argument.name())) continue;
    support::Finding finding =
        make_finding(mutates_args_code, op.file, mutated.span,
                     fmt::format("`mutates_args` leaves out {}, which the schema marks with `!`",
                                 support::quote(argument.name())));
    finding.related.push_back(
        {op.file, op.definition->schema.to_file(argument.span()), "marked here"});
    return finding;
  }
  return std::nullopt;
}

}  // namespace

void check_python_definitions(const Project& project, const OperatorIndex& index,
                              std::vector<support::Finding>& findings) {
  for (const Operator& op : index.all()) {
    const sources::Definition& definition = *op.definition;
    if (definition.wrong_form && project.rules.contains(definition.wrong_form->code)) {
      findings.push_back({op.file, *definition.wrong_form});
    }
    if (!definition.mutates_args || !project.rules.contains(mutates_args_code)) continue;
    if (auto finding = compare_mutated(op, *definition.mutates_args)) {
      findings.push_back(*std::move(finding));
    }
  }
}

}  // namespace schemacheck::crosscheck
