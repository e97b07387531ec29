#include "checker/coverage.hpp"

#include <algorithm>

#include "rules/bindings.hpp"
#include "rules/types.hpp"

namespace schemacheck::checker {
namespace {

using detail::rules::serves_as_fake;
using registration::Binding;

bool is_compared(const project::Binding& binding, const project::Operator& op,
                 const RuleSet& rules) {
  if (detail::rules::is_behind_generator(binding, op)) return false;
  const bool is_python = binding->language == support::Language::Python;
  if (is_python && detail::rules::plain_functions(binding).empty()) return false;
  if (is_python && serves_as_fake(binding)) return rules.contains("fake-mismatch");
  return binding->role == Binding::Role::Kernel && !binding->functions.empty() &&
         binding->convention != Binding::Convention::Stack &&
         binding->convention != Binding::Convention::Adapted && !op.is_signature_only() &&
         rules.contains("kernel-mismatch");
}

bool is_followed(const project::Operator& op, const project::Project& project) {
  const analysis::Implementation found = project::implementation_of(op);
  if (found.kernels.empty() || !found.is_whole || op.is_signature_only()) return false;
  const analysis::Effects& effects = project.analyses().effects(op);
  for (std::size_t index = 0; index < effects.arguments.size(); ++index) {
    const analysis::Effects::OfArgument& effect = effects.arguments[index];
    const bool is_settled = effect.written == analysis::Written::No ||
                            effect.written == analysis::Written::Yes || effect.stopped_at_const;
    if (!is_settled &&
        detail::rules::base_type(op.schema->arguments()[index].type()).kind() == TypeKind::Tensor)
      return false;
  }
  return true;
}

}  // namespace

Coverage coverage_of(const project::Project& project, const RuleSet& rules) {
  Coverage coverage;
  for (const project::Operator& op : project.operators()) {
    if (op.is_from_registry() || op.definition->is_prototype) continue;
    const auto compares = [&](bool fake) {
      return std::ranges::any_of(op.bindings, [&](const project::Binding* binding) {
        return serves_as_fake(*binding) == fake && is_compared(*binding, op, rules);
      });
    };
    ++coverage.operators;
    coverage.with_kernel += compares(false) ? 1 : 0;
    coverage.with_fake += compares(true) ? 1 : 0;
    coverage.followed += rules.contains("unmarked-write") && is_followed(op, project) ? 1 : 0;
  }
  if (!rules.contains("gradient-count")) return coverage;
  for (const auto& unit : project.units())
    coverage.autograd_functions += unit->autograd_functions.size();
  return coverage;
}

}  // namespace schemacheck::checker
