#include "rules/kernel/differences.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_shape_rule{
    .code = "fake-shape",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A result whose rank or sizes the fake gives otherwise than the kernel",
    .harm =
        "Under `torch.compile`, Inductor asserts the sizes after the call and fails. A size that "
        "the program only reads comes from the fake, which gives wrong numbers silently.",
    .bad = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape[0])
@score.register_fake
def _(x): return x.new_empty(x.shape[0], 1))py",
    .good = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape[0])
@score.register_fake
def _(x): return x.new_empty(x.shape[0]))py",
    .limits =
        "`None` on one side and a tensor on the other counts too. It is a note if both agree for "
        "other inputs that take the same branches and have sizes of 2 or more, since callers may "
        "pass only those. It is also a note where the real result has no elements and the ranks "
        "agree.",
};

void check_fake_shape(const project::Operator& op, const project::Project& project,
                      Reporter& reporter) {
  report_differences(op, project, analysis::metadata::Aspect::Shape,
                     "give the result the sizes that the kernel gives it", reporter);
}

}  // namespace schemacheck::detail::rules
