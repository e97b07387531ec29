#pragma once

#include <vector>

#include "crosscheck/operator_index.hpp"

namespace schemacheck::crosscheck {

/// `impl-without-def`.
void check_missing_definitions(const Project& project, const OperatorIndex& index,
                               std::vector<support::Finding>& findings);

}  // namespace schemacheck::crosscheck
