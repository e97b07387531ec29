#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule invalid_hint_rule{
    .code = "invalid-hint",
    .group = "registration",
    .summary = "A function from whose signature PyTorch cannot infer a schema",
    .harm =
        "`custom_op`, `triton_op` and `infer_schema` raise a `ValueError` when the module is "
        "imported. They need a hint from a short list on each parameter and on the result, plain "
        "defaults, and no `*args`. Releases before 2.7 also refuse `list[int]` and most quoted "
        "hints.",
    .bad = R"py(# ops.py
@torch.library.custom_op("lab::tile", mutates_args=())
def tile(x: torch.Tensor, reps: tuple[int, ...]) -> torch.Tensor: return x.tile(reps))py",
    .good = R"py(# ops.py
@torch.library.custom_op("lab::tile", mutates_args=())
def tile(x: torch.Tensor, reps: list[int]) -> torch.Tensor: return x.tile(reps))py",
    .limits =
        "If a hint or a default comes from outside the project, or is a class that may be "
        "registered with PyTorch, the operator is counted as skipped. Nothing is reported if a "
        "wrapper edits the inferred schema.",
};

void check_invalid_hint(const project::Project& project, Reporter& reporter) {
  report_refusals(project, registration::Refusal::Kind::Hint, reporter);
}

}  // namespace schemacheck::detail::rules
