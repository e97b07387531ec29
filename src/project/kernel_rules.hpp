#pragma once

#include <vector>

#include "project/operator_index.hpp"

namespace schemacheck::project {

/// `kernel-mismatch` and `unmarked-write` for kernels written in C++.
void check_cpp_kernels(const Project& project, const OperatorIndex& index,
                       std::vector<report::Finding>& findings);

}  // namespace schemacheck::project
