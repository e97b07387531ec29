#include "rules/kernel/differences.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_strides_rule{
    .code = "fake-strides",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A result whose strides the fake gives otherwise than the kernel",
    .harm =
        "Under `torch.compile`, Inductor asserts the strides after the call and fails, or gives "
        "wrong numbers if its assertions are off.",
    .bad = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape[1], x.shape[0]).t()
@score.register_fake
def _(x): return x.new_empty(x.shape[0], x.shape[1]))py",
    .good = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape[1], x.shape[0]).t()
@score.register_fake
def _(x): return x.new_empty(x.shape[1], x.shape[0]).t())py",
    .limits =
        "It is a note if both agree for contiguous inputs, as `empty_like` does with a contiguous "
        "result. The stride of a dimension of size 1 does not count.",
};

void check_fake_strides(const project::Operator& op, const project::Project& project,
                        Reporter& reporter) {
  report_differences(op, project, analysis::metadata::Aspect::Strides,
                     "lay the result out as the kernel does; `empty_like` keeps the strides of its "
                     "argument, and `new_empty` is contiguous",
                     reporter);
}

}  // namespace schemacheck::detail::rules
