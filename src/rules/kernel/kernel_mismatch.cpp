#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule kernel_mismatch_rule{
    .code = "kernel-mismatch",
    .group = "kernel",
    .summary = "A C++ signature that PyTorch would refuse on load",
    .harm =
        "PyTorch compares each kernel with its schema when the library loads. A mismatch "
        "aborts the process, and Python cannot catch it.",
    .bad = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x",
    .good = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, float radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x",
};

}  // namespace schemacheck::detail::rules
