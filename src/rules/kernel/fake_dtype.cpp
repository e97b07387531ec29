#include "rules/kernel/differences.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_dtype_rule{
    .code = "fake-dtype",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A result whose dtype the fake gives otherwise than the kernel",
    .harm =
        "Under `torch.compile`, the code after the call is made for the wrong dtype. Inductor then "
        "raises, or gives wrong numbers if its assertions are off.",
    .bad = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape, dtype=torch.int32)
@score.register_fake
def _(x): return x.new_empty(x.shape, dtype=torch.int64))py",
    .good = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape, dtype=torch.int32)
@score.register_fake
def _(x): return x.new_empty(x.shape, dtype=torch.int32))py",
    .limits =
        "If both agree for some dtype of the inputs, it is a warning only where the kernel is seen "
        "to take another: it dispatches on that dtype, tests for it, or passes the tensors only to "
        "ATen. Otherwise it is a note. A factory without `dtype` is taken to give float32.",
};

void check_fake_dtype(const project::Operator& op, const project::Project& project,
                      Reporter& reporter) {
  report_differences(op, project, analysis::metadata::Aspect::Dtype,
                     "give the result the dtype that the kernel gives it", reporter);
}

}  // namespace schemacheck::detail::rules
