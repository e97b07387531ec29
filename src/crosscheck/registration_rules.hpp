#pragma once

#include <vector>

#include "crosscheck/operator_index.hpp"

namespace schemacheck::crosscheck {

/// `duplicate-operator`, `conflicting-definition` and `duplicate-library`.
void check_registrations(const Project& project, const OperatorIndex& index,
                         std::vector<support::Finding>& findings);

}  // namespace schemacheck::crosscheck
