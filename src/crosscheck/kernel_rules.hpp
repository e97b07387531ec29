#pragma once

#include <vector>

#include "crosscheck/operator_index.hpp"

namespace schemacheck::crosscheck {

/// `kernel-mismatch` and `unmarked-write` for kernels written in C++.
void check_cpp_kernels(const Project& project, const OperatorIndex& index,
                       std::vector<support::Finding>& findings);

}  // namespace schemacheck::crosscheck
