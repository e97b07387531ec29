#include "rules/compile/obstacles.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {
namespace {

using analysis::TracedAs;

/// Empty if tracing does not run the binding's function.
std::string_view role_in_tracing(const project::Operator& op, const project::Binding& binding) {
  if (binding->role == Role::Fake) return "fake";
  if (binding->role == Role::Backward) return "backward";
  if (binding->role != Role::Kernel) return {};
  const std::string_view key = key_of(binding);
  if (key == "Meta") return has_role(op, Role::Fake) ? "" : "Meta kernel";
  if (key.starts_with("Autograd")) return "autograd kernel";
  // A device's kernel or a fake would run in its place.
  const bool is_alone = std::ranges::all_of(op.bindings, [&](const project::Binding* other) {
    return (*other)->role != Role::Fake &&
           ((*other)->role != Role::Kernel || key_of(*other) == key);
  });
  return key == "CompositeImplicitAutograd" && is_alone ? "composite kernel" : "";
}

std::vector<const analysis::Obstacle*> obstacles_in(const project::Project& project,
                                                    const project::Operator& op,
                                                    const project::Binding& binding) {
  std::vector<const analysis::Obstacle*> all;
  const auto add = [&](const analysis::Implementation& functions, TracedAs role) {
    for (const analysis::Obstacle& one : project.analyses().obstacles(functions, role))
      all.push_back(&one);
  };
  if (binding->may_shift_arguments()) return all;
  add(project::implementation_of(*op.schema, {{&binding}}),
      binding->role == Role::Backward ? TracedAs::Backward : TracedAs::Kernel);
  if (!binding->setup_contexts) return all;
  for (const semantic::Function* setup : *binding->setup_contexts)
    add({*op.schema, {{setup}}}, TracedAs::SetupContext);
  return all;
}

/// It has no obstacles unless tracing may come to them.
Obstructed way_through(const project::Project& project, const project::Operator& op,
                       const project::Binding& binding, ObstacleTest counts) {
  using enum analysis::Obstacle::Kind;
  Obstructed way{&op, &binding, role_in_tracing(op, binding)};
  if (way.role.empty() || (!has_fake(op) && project.uses_of(op.name).empty()) ||
      address_in_shared_kernel(project, op, binding) != nullptr)
    return way;
  way.obstacles = obstacles_in(project, op, binding);
  // Code that takes an address must go behind an operator, and may then keep its plain sizes.
  const bool must_move = !serves_as_fake(binding) &&
                         std::ranges::count(way.obstacles, Address, &analysis::Obstacle::kind) > 0;
  std::erase_if(way.obstacles, [&](const analysis::Obstacle* one) {
    return (must_move && one->kind >= Size) || !counts(*one, binding);
  });
  if (way.obstacles.empty() || serves_as_fake(binding)) return way;
  way.traced_at = where_traced(op, project);
  if (!way.traced_at && !has_fake(op)) way.obstacles.clear();
  // Whoever only compiles for inference never traces a backward.
  if (!way.traced_at && binding->role == Role::Backward)
    way.why_harmless = "nothing shows that the project compiles the operator";
  return way;
}

}  // namespace

std::vector<Obstructed> obstructed_functions(const project::Project& project, ObstacleTest counts) {
  std::vector<Obstructed> ways;
  for (const project::Operator& op : project.operators()) {
    for (const project::Binding* binding : op.bindings) {
      if (!op.is_from_registry()) ways.push_back(way_through(project, op, *binding, counts));
    }
  }
  std::stable_partition(ways.begin(), ways.end(),
                        [](const Obstructed& way) { return way.why_harmless.empty(); });
  std::vector<Obstructed> functions;
  std::map<const ir::Body*, std::size_t> positions;
  for (Obstructed& way : ways) {
    for (const analysis::Obstacle* one : std::exchange(way.obstacles, {})) {
      const auto [known, is_new] = positions.try_emplace(one->holder, functions.size());
      Obstructed& function = is_new ? functions.emplace_back(way) : functions[known->second];
      if (function.binding == way.binding && function.op == way.op)
        function.obstacles.push_back(one);
    }
  }
  return functions;
}

void show_way(Report& report, const Obstructed& function, const analysis::Obstacle& obstacle) {
  if (obstacle.call) report.also(*obstacle.call, "it is reached from this call");
  if (function.traced_at) {
    report.also(*function.traced_at,
                fmt::format("{} is traced here", support::quote(function.op->name.display())));
  }
  report.harmless(function.why_harmless);
}

const analysis::Obstacle* address_in_shared_kernel(const project::Project& project,
                                                   const project::Operator& op,
                                                   const project::Binding& meta) {
  const auto is_shared = [&](const project::Binding* other) {
    return !serves_as_fake(*other) && (*other)->role == Role::Kernel &&
           (*other)->functions == meta->functions &&
           (*other)->template_arguments == meta->template_arguments;
  };
  if (!serves_as_fake(meta) || std::ranges::none_of(op.bindings, is_shared)) return nullptr;
  for (const analysis::Obstacle* one : obstacles_in(project, op, meta)) {
    if (one->kind == analysis::Obstacle::Kind::Address) return one;
  }
  return nullptr;
}

}  // namespace schemacheck::detail::rules
