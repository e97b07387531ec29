#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule invalid_yaml_rule{
    .code = "invalid-yaml",
    .group = "registration",
    .summary = "A YAML file with `func:` entries that cannot be read to its end",
    .harm = "The code generator refuses the file, and the schemas after the fault go unchecked.",
    .bad = R"yaml(# ops.yaml
- func: "lab::blur(Tensor x) -> Tensor)yaml",
    .good = R"yaml(# ops.yaml
- func: "lab::blur(Tensor x) -> Tensor")yaml",
};

void check_invalid_yaml(const project::Project& project, Reporter& reporter) {
  report_refusals(project, registration::Refusal::Kind::Yaml, reporter);
}

}  // namespace schemacheck::detail::rules
