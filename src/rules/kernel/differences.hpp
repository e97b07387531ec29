#pragma once

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

/// Reports each result of the operator that its fake gives otherwise in that aspect.
void report_differences(const project::Operator& op, const project::Project& project,
                        analysis::metadata::Aspect aspect, std::string_view help,
                        Reporter& reporter);

}  // namespace schemacheck::detail::rules
