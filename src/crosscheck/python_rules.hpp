#pragma once

#include <vector>

#include "crosscheck/operator_index.hpp"
#include "crosscheck/project.hpp"
#include "support/finding.hpp"

namespace schemacheck::crosscheck {

/// `mutates-args-mismatch` and `definition-form`.
void check_python_definitions(const Project& project, const OperatorIndex& index,
                              std::vector<support::Finding>& findings);

/// `unmarked-write`, for kernels written in Python.
void check_python_kernels(const Project& project, const OperatorIndex& index,
                          std::vector<support::Finding>& findings);

/// `call-mismatch`.
void check_python_calls(const Project& project, const OperatorIndex& index,
                        std::vector<support::Finding>& findings);

}  // namespace schemacheck::crosscheck
