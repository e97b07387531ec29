#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unmarked_write_rule{
    .code = "unmarked-write",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "The kernel writes an argument that has no `!`",
    .harm =
        "`torch.compile` trusts the schema, so it may reorder, merge or remove the call. The "
        "results are silently wrong.",
    .bad = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x",
    .good = R"x(// ops.cpp
at::Tensor tick(at::Tensor& clock) { clock.add_(1); return clock.clone(); }
TORCH_LIBRARY(lab, m) { m.def("tick(Tensor(a!) clock) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("tick", tick); })x",
};

}  // namespace schemacheck::detail::rules
