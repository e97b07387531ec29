#include "rules/kernel/differences.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_alias_rule{
    .code = "fake-alias",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A fake that returns an argument, or one tensor twice, where the kernel does not",
    .harm =
        "`torch.compile` takes the two values to be one, and gives wrong numbers silently when "
        "both are used.",
    .bad = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.tanh()
@score.register_fake
def _(x): return x)py",
    .good = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.tanh()
@score.register_fake
def _(x): return torch.empty_like(x))py",
    .limits =
        "Quiet for a result that the schema marks as an alias, for one without elements, and where "
        "the kernel returns the argument too, which is an `undeclared-alias`. If the kernel cannot "
        "be followed, a fake that returns an argument is reported, since one of the two breaks the "
        "schema.",
};

void check_fake_alias(const project::Operator& op, const project::Project& project,
                      Reporter& reporter) {
  report_differences(op, project, analysis::metadata::Aspect::Alias,
                     "return a new tensor for each result, as `torch.empty_like` makes", reporter);
}

}  // namespace schemacheck::detail::rules
