#pragma once

#include <vector>

#include "checker/file_result.hpp"
#include "project/model.hpp"

namespace schemacheck::checker {

/// Adds what the model has to the result of the file that spells it, and to the run.
void distribute(const project::Model& model, Goal goal, std::vector<FileResult>& results, Run& run);

}  // namespace schemacheck::checker
