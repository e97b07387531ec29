#pragma once

#include <vector>

#include "checker/file_result.hpp"
#include "project/model.hpp"

namespace schemacheck::checker {

/// Applies the rules to the model, on the settings' threads. For `Goal::Load` these are only the
/// ones that say why an operator could not be read.
std::vector<support::Finding> apply_rules(const project::Model& model, Goal goal,
                                          const settings::Settings& settings,
                                          const Progress& progress);

}  // namespace schemacheck::checker
