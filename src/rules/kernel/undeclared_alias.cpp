#include <fmt/format.h>

#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule undeclared_alias_rule{
    .code = "undeclared-alias",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary =
        "A result that is an argument, or a view of one, where the schema promises a new tensor",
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
        "Quiet for a result that may be a copy, such as that of `contiguous` or `to`. A note for a "
        "composite kernel that only calls ATen, which `torch.compile` traces through.",
};

void check_undeclared_alias(const project::Operator& op, const project::Project& project,
                            Reporter& reporter) {
  const analysis::Effects& effects = project.analyses().effects(op);
  for (const analysis::Effects::Alias& alias : effects.aliases) {
    const Argument result = op.schema->returns()[alias.result];
    const Argument argument = op.schema->arguments()[alias.argument];
    if (result.alias() || !is_tensor_like(result.type()) || alias.trail.steps.empty()) continue;
    const std::span steps(alias.trail.steps);
    Report report = reporter.report(
        steps.back().where,
        fmt::format(
            "the kernel of {} returns the memory of {}, where the schema promises a new tensor",
            support::quote(op.name.display()),
            support::quote(effects.arguments[alias.argument].name)));
    show_trail(report, steps.first(steps.size() - 1));
    report.also(op.locate(result.span()), "the result is declared here")
        .help(argument.is_write() ? "leave it out of the results, since the caller has it already"
                                  : "return a `clone()` of it");
    report.harmless(why_traced_through(op, project));
  }
}

}  // namespace schemacheck::detail::rules
