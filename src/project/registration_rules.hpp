#pragma once

#include <vector>

#include "project/operator_index.hpp"

namespace schemacheck::project {

/// `duplicate-operator`, `conflicting-definition` and `duplicate-library`.
void check_registrations(const Project& project, const OperatorIndex& index,
                         std::vector<report::Finding>& findings);

}  // namespace schemacheck::project
