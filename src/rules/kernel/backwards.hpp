#pragma once

#include <vector>

#include "rules/bindings.hpp"
#include "rules/types.hpp"

/// What the rules about backward passes share.
namespace schemacheck::detail::rules {

/// Calls `visit(op, binding, backward)` for each function that `register_autograd` is given.
void for_each_backward(const project::Project& project, const auto& visit) {
  for (const project::Binding& binding : project.bindings()) {
    if (binding->role != Role::Backward) continue;
    const Variants variants = variants_for(binding, project);
    const auto is_alike = [&](const project::Operator* one) {
      return *one->schema == *variants.front()->schema;
    };
    if (variants.empty() || !std::ranges::all_of(variants, is_alike)) continue;
    const project::Operator& op = *variants.front();
    // A `custom_op` has one argument for each parameter, even if a hint is not known.
    if (op.origin() == registration::Origin::Signature &&
        op.definition->definer != registration::Definer::CustomOp)
      continue;
    if (op.schema->is_mutable()) continue;  // it cannot have a backward at all
    for (const semantic::Function* backward : plain_functions(binding))
      visit(op, binding, *backward);
  }
}

/// Calls `visit` for each `autograd.Function` whose two passes are called as they are declared.
void for_each_autograd_function(const project::Project& project, const auto& visit) {
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    for (const registration::AutogradFunction& function : unit->autograd_functions) {
      if (function.forward == nullptr || function.backward == nullptr) continue;
      if (!function.forward->is_disguised && !function.backward->is_disguised) visit(function);
    }
  }
}

/// What a backward returns. After `ctx` it takes the gradient of each result: of `op`, or else of a
/// `forward`.
inline const std::vector<analysis::Returned>& gradients_of(const project::Project& project,
                                                           const semantic::Function& backward,
                                                           const project::Operator* op = nullptr) {
  std::vector<bool> is_tensor{false};
  if (op != nullptr) {
    for (const Argument result : op->schema->returns())
      is_tensor.push_back(is_plain_tensor(result));
  } else if (backward.language == support::Language::Python) {
    is_tensor.resize(backward.parameters.size(), true);
  }
  return project.analyses().returns(backward, is_tensor);
}

}  // namespace schemacheck::detail::rules
