#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"
#include "support/suggest.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule mutates_args_mismatch_rule{
    .code = "mutates-args-mismatch",
    .group = "registration",
    .summary =
        "`mutates_args` that is a string, names no tensor parameter, or differs from the schema's "
        "`!` marks",
    .harm = "PyTorch raises a `ValueError` when the module is imported.",
    .bad = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=(), schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py",
    .good = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=["x"], schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py",
    .limits = "Nothing is reported if `mutates_args` is computed at run time.",
};

namespace {

using registration::MutatedArguments;

void report_unmarked_name(const project::Operator& op, const MutatedArguments::Name& name,
                          Reporter& reporter) {
  const std::string quoted = support::quote(name.text);
  support::Suggester suggester(name.text);
  for (const Argument argument : op.schema->arguments()) {
    if (argument.name() == name.text) {
      reporter
          .report(name.where,
                  fmt::format("`mutates_args` names {}, which the schema does not mark with `!`",
                              quoted))
          .kind("unmarked")
          .also(op.locate(argument.span()), "declared here");
      return;
    }
    suggester.consider(argument.name());
  }
  Report report = reporter.report(
      name.where, fmt::format("`mutates_args` names {}, which is not an argument of {}", quoted,
                              support::quote(op.name.display())));
  report.kind("unknown-name");
  if (const auto closest = suggester.best())
    report.help(fmt::format("did you mean {}?", support::quote(*closest)));
}

}  // namespace

// Only the first disagreement is reported, as PyTorch raises once.
void check_mutates_args_mismatch(const project::Operator& op, const project::Project& /*project*/,
                                 Reporter& reporter) {
  if (op.origin() != registration::Origin::Written || !op.definition->mutates_args) return;
  const MutatedArguments& mutated = *op.definition->mutates_args;
  const Range<Argument> arguments = op.schema->arguments();
  if (mutated.is_string) {
    // PyTorch makes a set of the string's letters, which may by chance be the right names.
    if (mutated.names.front().text.size() <= 1) return;
    reporter
        .report(mutated.where,
                "with a `schema`, `mutates_args` must be a collection of names, not a string")
        .kind("string")
        .help("list the arguments that the schema marks with `!`");
    return;
  }
  for (const MutatedArguments::Name& name : mutated.names) {
    const auto is_marked = [&](Argument argument) {
      return argument.is_write() && argument.name() == name.text;
    };
    if (std::none_of(arguments.begin(), arguments.end(), is_marked))
      return report_unmarked_name(op, name, reporter);
  }
  std::vector<std::string_view> absent;
  Span first;
  for (const Argument argument : arguments) {
    if (!argument.is_write() ||
        std::ranges::count(mutated.names, argument.name(), &MutatedArguments::Name::text) > 0)
      continue;
    if (absent.empty()) first = argument.span();
    absent.push_back(argument.name());
  }
  if (absent.empty()) return;
  reporter
      .report(mutated.where,
              fmt::format("`mutates_args` leaves out {}, which the schema marks with `!`",
                          support::quote(absent.front())))
      .kind("left-out")
      .also(op.locate(first), "marked here")
      .fix(with_names(mutated, absent));
}

void check_mutates_args_mismatch(const project::Project& project, Reporter& reporter) {
  report_refusals(project, registration::Refusal::Kind::MutatesArgs, reporter);
}

}  // namespace schemacheck::detail::rules
