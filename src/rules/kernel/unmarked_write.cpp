#include <algorithm>

#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/apply.hpp"
#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unmarked_write_rule{
    .code = "unmarked-write",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "The kernel writes an argument that has no `!`",
    .harm =
        "`torch.compile` trusts the schema, so it may reorder, merge or remove the call. The "
        "results are silently wrong.",
    .bad = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x",
    .good = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor(a!) clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x",
    .limits =
        "Quiet where the tensor only goes into code that cannot be followed. A note where there is "
        "a sign of a write but no proof, and for a composite kernel that only calls ATen.",
};

namespace {

/// The insertion that marks the argument, where its type is spelt in the usual way.
std::optional<Fix> write_mark(const Schema& schema, Argument argument, FreshSets& sets) {
  constexpr std::string_view tensor = "Tensor";
  const std::string_view spelling = argument.span().in(schema.text());
  const std::size_t offset = argument.alias() ? spelling.find_first_of(")-") : tensor.size();
  if (!spelling.starts_with(tensor) || offset >= spelling.size() || spelling[offset] == '-') {
    return std::nullopt;
  }
  const auto at = static_cast<std::uint32_t>(argument.span().begin + offset);
  return Fix{false, {Edit{{at, at}, argument.alias() ? "!" : fmt::format("({}!)", sets.next())}}};
}

bool has_write_mark(Argument argument) {
  for (std::optional<Alias> alias = argument.alias(); alias; alias = alias->element()) {
    if (alias->is_write()) return true;
  }
  return false;
}

Report report_in_schema(const project::Operator& op, Argument argument, const std::string& claim,
                        FreshSets& sets, Reporter& reporter) {
  if (op.origin() == registration::Origin::Kernel) {
    return reporter.report(op.name_where(), claim + ", but an inferred schema marks nothing")
        .help("write the schema out, with `!` on that argument");
  }
  Report report =
      reporter.report(typed_name(argument), claim + ", which the schema does not mark with `!`");
  if (op.origin() == registration::Origin::Hints) return report.help("name it in `mutates_args`");
  report.help("mark the argument as written, as in `Tensor(a!)`");
  // The mark alone would make `custom_op` raise.
  if (op.definition->mutates_args) return report.help("name it in `mutates_args` too");
  return report.fix(write_mark(*op.schema, argument, sets));
}

Report report_write(const project::Operator& op, Argument argument,
                    const analysis::Effects::OfArgument& effect, const project::Project& project,
                    FreshSets& sets, Reporter& reporter) {
  const registration::MutatedArguments* mutated = marks_source(op);
  const bool is_sure = effect.written == analysis::Written::Yes;
  const std::string claim =
      fmt::format("the kernel of {} {} {}", support::quote(op.name.display()),
                  is_sure ? "writes" : "probably writes", support::quote(effect.name));
  Report report =
      mutated != nullptr
          ? reporter.report(mutated->where, claim + ", which `mutates_args` does not name")
                .help("add it there")
          : report_in_schema(op, argument, claim, sets, reporter);
  if (mutated != nullptr) report.fix(with_names(*mutated, {effect.name}));
  report.note("`torch.compile` trusts the schema, and may drop or reorder the write");
  if (effect.is_converted) {
    report.fix(std::nullopt)
        .note(conversion_note)
        .help("if the kernel is meant to work on a copy, make one with `clone()`");
  }
  const analysis::Effects& effects = project.analyses().effects(op);
  for (const analysis::Effects::Alias& alias : effects.aliases) {
    if (!is_sure || alias.is_of_result || &effects.arguments[alias.source] != &effect ||
        op.schema->returns()[alias.result].alias())
      continue;
    report.fix(std::nullopt)
        .help(
            "also leave it out of the results: `torch.compile` refuses an operator that returns "
            "a written argument")
        .also(alias.trail.steps.back().where, alias.trail.steps.back().message);
    break;
  }
  if (const std::string obstacle = why_no_write_mark(op, project); !obstacle.empty()) {
    report.fix(std::nullopt).note(obstacle);
  }
  if (!is_sure) {
    report.fix(std::nullopt)
        .severity(Severity::Note)
        .note("this is only a note, since " + effect.doubt);
  }
  return report.harmless(why_traced_through(op, project));
}

/// The comments of a file that is outside the run are not known here.
bool may_have_suppressions(support::FileId file, const project::Project& project) {
  return !project.is_whole() || std::ranges::any_of(project.units(), [&](const auto& unit) {
    return unit.unit == file && !unit->directive_comments.empty();
  });
}

}  // namespace

void check_unmarked_write(const project::Operator& op, const project::Project& project,
                          Reporter& reporter) {
  const analysis::Effects& effects = project.analyses().effects(op);
  FreshSets sets(*op.schema);
  for (std::size_t index = 0; index < effects.arguments.size(); ++index) {
    const Argument argument = op.schema->arguments()[index];
    const analysis::Effects::OfArgument& effect = effects.arguments[index];
    if (effect.written < analysis::Written::Probably || has_write_mark(argument)) continue;
    const FreshSets unused = sets;
    Report report = report_write(op, argument, effect, project, sets, reporter);
    show_trail(report, effect.trail.steps);
    if (effect.trail.steps.empty()) continue;
    const support::Location first = effect.trail.steps.back().where;
    if (!may_have_suppressions(first.file, project)) continue;
    // Each store gets the same finding, and the first that no comment hides is the one shown.
    const analysis::Effects& all = project.analyses().effects(op, analysis::Depth::EveryStore);
    for (const support::Location store : all.arguments[index].stores) {
      if (store == first) continue;
      FreshSets same = unused;
      report_write(op, argument, effect, project, same, reporter)
          .also(store, support::quote(effect.name) + " may be written here too");
    }
  }
}

}  // namespace schemacheck::detail::rules
