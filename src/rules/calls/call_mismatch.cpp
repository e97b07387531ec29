#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule call_mismatch_rule{
    .code = "call-mismatch",
    .group = "calls",
    .severity = Severity::Warning,
    .summary = "A `torch.ops` call that no overload can take",
    .harm = "The call raises when it runs, which may be only on a rare path or on one device.",
    .bad = R"x(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.blur(image, size=3))x",
    .good = R"x(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
blurred = torch.ops.lab.blur(image, radius=3))x",
};

}  // namespace schemacheck::detail::rules
