#pragma once

#include <vector>

#include "project/operator_index.hpp"

namespace schemacheck::project {

/// `impl-without-def`.
void check_missing_definitions(const Project& project, const OperatorIndex& index,
                               std::vector<report::Finding>& findings);

}  // namespace schemacheck::project
