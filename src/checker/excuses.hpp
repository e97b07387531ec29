#pragma once

#include <vector>

#include "project/model.hpp"
#include "support/finding.hpp"

namespace schemacheck::checker {

/// Lowers the errors that need not stop the project: those whose exception is caught, and those
/// that arise only on a release which may never run the file or which the user did not name.
void excuse_errors(const project::Model& model, bool names_releases,
                   std::vector<support::Finding>& findings);

}  // namespace schemacheck::checker
