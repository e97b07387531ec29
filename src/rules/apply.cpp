#include "rules/apply.hpp"

#include <utility>

#include "rules/operator_checks.hpp"
#include "rules/project_checks.hpp"
#include "rules/project_rule.hpp"
#include "rules/schema_rule.hpp"

namespace schemacheck::detail::rules {
namespace {

ValidateOptions options_for(const extract::Definition& definition, TorchRange torch,
                            const RuleSet& chosen) {
  ValidateOptions options{.rules = chosen,
                          .torch = torch,
                          .has_out_tag = definition.out_tag.has_value(),
                          .has_inplace_tag = definition.inplace_tag.has_value()};
  if (definition.library.kind == extract::LibraryNamespace::Kind::Literal) {
    options.library_namespace = definition.library.name;
  }
  return options;
}

}  // namespace

std::vector<support::Finding> check_operator(const project::Operator& op,
                                             const project::Project& project,
                                             const RuleSet& chosen) {
  if (op.is_from_registry() || op.origin() == extract::Origin::Signature) return {};
  const ValidateOptions options = options_for(*op.definition, project.torch(), chosen);
  const Evidence evidence;
  Reporter reporter(chosen, &op.definition->schema);
  check_schema(Subject(*op.schema, options, evidence), reporter);
  run_operator_checks(reporter, op, project);
  return std::move(reporter).take_findings();
}

std::vector<support::Finding> check_project(const project::Project& project,
                                            const RuleSet& chosen) {
  Reporter reporter(chosen);
  run_project_checks(reporter, project);
  return std::move(reporter).take_findings();
}

}  // namespace schemacheck::detail::rules
