#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule definition_form_rule{
    .code = "definition-form",
    .group = "registration",
    .summary = "A name or signature that `torch.library.define` or `custom_op` refuses",
    .harm =
        "These take `namespace::name` apart from a signature that starts at `(`, and raise "
        "otherwise. `define` also wants one line, with one space on each side of `->`.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x)->Tensor"))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor"))py",
};

void check_definition_form(const project::Project& project, Reporter& reporter) {
  report_refusals(project, extract::Refusal::Kind::Form, reporter);
}

}  // namespace schemacheck::detail::rules
