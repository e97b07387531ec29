#include <fmt/format.h>

#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule undeclared_alias_rule{
    .code = "undeclared-alias",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary =
        "A result that shares memory with an argument or another result, where the schema promises "
        "a new tensor",
    .harm =
        "`custom_op` refuses such a result. For any other operator `torch.compile` takes the two "
        "tensors to be apart, and may reuse the memory of one while the other is still needed.",
    .bad = R"x(// ops.cpp
at::Tensor head(const at::Tensor& x) { return x.narrow(0, 0, 1); }
TORCH_LIBRARY(lab, m) { m.def("head(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("head", head); })x",
    .good = R"x(// ops.cpp
at::Tensor head(const at::Tensor& x) { return x.narrow(0, 0, 1).clone(); }
TORCH_LIBRARY(lab, m) { m.def("head(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("head", head); })x",
    .limits =
        "Quiet for a conversion of a view, or of a tensor whose dtype the kernel has tested. "
        "`unmarked-write` reports an argument that is written too. A note for a composite kernel "
        "that only calls ATen, which `torch.compile` traces through.",
};

void check_undeclared_alias(const project::Operator& op, const project::Project& project,
                            Reporter& reporter) {
  const analysis::Effects& effects = project.analyses().effects(op);
  for (const analysis::Effects::Alias& alias : effects.aliases) {
    const Argument result = op.schema->returns()[alias.result];
    if (result.alias() || !is_tensor_like(result.type())) continue;
    const std::span steps(alias.trail.steps);
    const std::string kernel = "the kernel of " + support::quote(op.name.display());
    if (alias.is_of_result) {
      if (alias.may_be_apart && !op.definition->mutates_args) continue;
      reporter
          .report(steps.back().where, fmt::format("{} returns the same memory as results {} and {}",
                                                  kernel, alias.source + 1, alias.result + 1))
          .also(op.locate(result.span()), "the later result is declared here")
          .help("return a `clone()` for one of them")
          .harmless(why_traced_through(op, project));
      continue;
    }
    const Argument argument = op.schema->arguments()[alias.source];
    const analysis::Effects::OfArgument& effect = effects.arguments[alias.source];
    // `unmarked-write` has the one repair for a tensor that is both written and returned.
    if (effect.written == analysis::Written::Yes && !argument.is_write()) continue;
    Report report = reporter.report(
        steps.back().where,
        fmt::format("{} returns the memory of {}, where the schema promises a new tensor", kernel,
                    support::quote(effect.name)));
    show_trail(report, steps.first(steps.size() - 1));
    report.also(op.locate(result.span()), "the result is declared here")
        .help(argument.is_write() ? "leave it out of the results, since the caller has it already"
                                  : "return a `clone()` of it");
    if (alias.is_converted) report.note(conversion_note);
    report.harmless(why_traced_through(op, project));
  }
}

}  // namespace schemacheck::detail::rules
