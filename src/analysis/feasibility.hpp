#pragma once

#include <span>

#include "analysis/values.hpp"

namespace schemacheck::analysis {

/// False only if no input can meet the condition together with all the facts. If it `compares`, the
/// comparisons of each scalar with constants must agree with one another too.
bool is_feasible(const Values& values, Condition condition, std::span<const Condition> facts,
                 bool compares);

}  // namespace schemacheck::analysis
