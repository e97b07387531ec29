#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule conflicting_definition_rule{
    .code = "conflicting-definition",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "One operator written differently in two files",
    .harm =
        "If both files are loaded, PyTorch refuses the second definition. If they are "
        "alternatives, the operator's signature depends on the build.",
    .bad = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, float radius) -> Tensor"))py",
    .good = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor"))py",
};

}  // namespace schemacheck::detail::rules
