#pragma once

#include <vector>

#include "project/operator_index.hpp"
#include "project/project.hpp"
#include "report/finding.hpp"

namespace schemacheck::project {

/// `mutates-args-mismatch` and `definition-form`.
void check_python_definitions(const Project& project, const OperatorIndex& index,
                              std::vector<report::Finding>& findings);

/// `unmarked-write`, for kernels written in Python.
void check_python_kernels(const Project& project, const OperatorIndex& index,
                          std::vector<report::Finding>& findings);

/// `call-mismatch`.
void check_python_calls(const Project& project, const OperatorIndex& index,
                        std::vector<report::Finding>& findings);

}  // namespace schemacheck::project
