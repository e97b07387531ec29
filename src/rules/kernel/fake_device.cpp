#include "rules/kernel/differences.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_device_rule{
    .code = "fake-device",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A result that the fake puts on another device than the kernel",
    .harm =
        "Tracing raises as soon as the result meets a tensor on the true device. `opcheck` on the "
        "CPU does not notice a factory without `device`.",
    .bad = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape)
@score.register_fake
def _(x): return torch.empty(x.shape, dtype=x.dtype))py",
    .good = R"py(# ops.py
import torch
@torch.library.custom_op("lab::score", mutates_args=())
def score(x: torch.Tensor) -> torch.Tensor: return x.new_zeros(x.shape)
@score.register_fake
def _(x): return torch.empty(x.shape, dtype=x.dtype, device=x.device))py",
    .limits =
        "A kernel that is not bound to one device is tried with CUDA inputs. The meta device is "
        "right in a Meta kernel, and wrong in `register_fake`. It is a note if both agree once "
        "some argument is on the CPU.",
};

void check_fake_device(const project::Operator& op, const project::Project& project,
                       Reporter& reporter) {
  report_differences(op, project, analysis::metadata::Aspect::Device,
                     "give the result the device that the kernel gives it, as `new_empty` does",
                     reporter);
}

}  // namespace schemacheck::detail::rules
