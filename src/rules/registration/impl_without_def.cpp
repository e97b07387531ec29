#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule impl_without_def_rule{
    .code = "impl-without-def",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "An `impl` whose name no `def` of that namespace has or could have",
    .harm =
        "PyTorch accepts the kernel silently. The operator that it was meant for has none, "
        "and fails when it is called.",
    .bad = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("shrapen", sharpen); })",
    .good = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("sharpen", sharpen); })",
};

}  // namespace schemacheck::detail::rules
