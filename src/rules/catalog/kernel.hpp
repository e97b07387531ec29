#pragma once

#include <schemacheck/rules.hpp>

namespace schemacheck::catalog {

/// Schemas held against their kernels.
inline constexpr Rule kernel_rules[] = {
    {.code = "kernel-mismatch",
     .group = "kernel",
     .summary = "A C++ signature that PyTorch would refuse on load",
     .harm = "PyTorch compares each kernel with its schema when the library loads. A mismatch "
             "aborts the process, and Python cannot catch it.",
     .bad = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x",
     .good = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, float radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x"},
    {.code = "unmarked-write",
     .group = "kernel",
     .severity = Severity::Warning,
     .summary = "The kernel writes an argument that has no `!`",
     .harm = "`torch.compile` trusts the schema, so it may reorder, merge or remove the call. The "
             "results are silently wrong.",
     .bad = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x",
     .good = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor(a!) clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x"},
};

}  // namespace schemacheck::catalog
