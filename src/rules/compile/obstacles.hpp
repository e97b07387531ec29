#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rules/project_rule.hpp"

/// What stands in the way of tracing, in the code that tracing runs.
namespace schemacheck::detail::rules {

/// The obstacles of one function, as the first binding that leads to it meets them.
struct Obstructed {
  const project::Operator* op = nullptr;
  const project::Binding* binding = nullptr;
  std::string_view role;  // such as "fake"
  /// Where the project traces the operator. Empty for a fake and a Meta kernel, which need no
  /// proof.
  std::optional<support::Location> traced_at{};
  std::string_view why_harmless{};
  std::vector<const analysis::Obstacle*> obstacles{};
};

using ObstacleTest = bool (*)(const analysis::Obstacle& obstacle, const project::Binding& binding);

/// Each function once, with its obstacles that pass the test.
std::vector<Obstructed> obstructed_functions(const project::Project& project, ObstacleTest counts);
/// Says which operator's tracing comes to the obstacle, and by which calls.
void show_way(Report& report, const Obstructed& function, const analysis::Obstacle& obstacle);
/// Where a Meta kernel that is also a device's kernel takes an address, or null.
const analysis::Obstacle* address_in_shared_kernel(const project::Project& project,
                                                   const project::Operator& op,
                                                   const project::Binding& meta);

}  // namespace schemacheck::detail::rules
