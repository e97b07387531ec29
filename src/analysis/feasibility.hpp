#pragma once

#include <optional>
#include <span>

#include "analysis/values.hpp"

namespace schemacheck::analysis {

/// False only if no input can meet the condition together with all the facts. If it `compares`, the
/// comparisons of each scalar with constants must agree with one another too. Empty if the search
/// stops at its limit.
std::optional<bool> is_feasible(const Values& values, Condition condition,
                                std::span<const Condition> facts, bool compares,
                                int max_contradictions);

}  // namespace schemacheck::analysis
