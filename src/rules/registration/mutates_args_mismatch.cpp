#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule mutates_args_mismatch_rule{
    .code = "mutates-args-mismatch",
    .group = "registration",
    .summary = "A `custom_op` whose `mutates_args` are not the arguments that it marks with `!`",
    .harm = "PyTorch raises a `ValueError` when the module is imported.",
    .bad = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=(), schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py",
    .good = R"py(# ops.py
@torch.library.custom_op("lab::clear", mutates_args=["x"], schema="(Tensor(a!) x) -> ()")
def clear(x): x.zero_())py",
};

void check_mutates_args_mismatch(const project::Project& project, Reporter& reporter) {
  report_refusals(project, extract::Refusal::Kind::MutatesArgs, reporter);
}

}  // namespace schemacheck::detail::rules
