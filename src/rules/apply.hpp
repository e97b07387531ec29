#pragma once

#include <string>
#include <vector>

#include <schemacheck/rules.hpp>

#include "project/project.hpp"
#include "support/finding.hpp"

/// Runs the rules on a project. Any thread may call these. The findings are in no particular
/// order, may repeat, and are only of the `chosen` rules.
namespace schemacheck::detail::rules {

/// The rules for one schema and for one operator. It finds nothing in one from a registry.
std::vector<support::Finding> check_operator(const project::Operator& op,
                                             const project::Project& project,
                                             const RuleSet& chosen);

/// The rules for the whole project.
std::vector<support::Finding> check_project(const project::Project& project, const RuleSet& chosen);

/// What would go wrong if one of the operator's arguments were marked as written, or empty.
std::string why_no_write_mark(const project::Operator& op, const project::Project& project);

}  // namespace schemacheck::detail::rules
