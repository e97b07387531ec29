#pragma once

#include "project/project.hpp"
#include "rules/reporter.hpp"

/// What a rule for an operator or a project includes. Such a rule is not part of the library.
namespace schemacheck::detail::rules {

/// Reports what the readers found that a call or a file is refused for.
inline void report_refusals(const project::Project& project, extract::Refusal::Kind kind,
                            Reporter& reporter) {
  for (const project::Sourced<extract::Facts>& unit : project.units()) {
    for (const extract::Refusal& refusal : unit->refusals) {
      if (refusal.kind == kind) reporter.report(refusal.finding);
    }
  }
}

}  // namespace schemacheck::detail::rules
