#pragma once

#include <schemacheck/rules.hpp>

#include "checker/run.hpp"

namespace schemacheck::checker {

/// Counts what the rules have looked at. It asks for no analysis that they have not.
Coverage coverage_of(const project::Project& project, const RuleSet& rules);

}  // namespace schemacheck::checker
