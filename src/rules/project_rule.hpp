#pragma once

#include <cstddef>
#include <set>
#include <span>

#include "project/project.hpp"
#include "rules/reporter.hpp"

/// What a rule for an operator or a project includes. Such a rule is not part of the library.
namespace schemacheck::detail::rules {

/// Reports what the readers found that a call or a file is refused for.
inline void report_refusals(const project::Project& project, registration::Refusal::Kind kind,
                            Reporter& reporter) {
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    for (const registration::Refusal& refusal : unit->refusals) {
      if (refusal.kind == kind) reporter.report(refusal.finding);
    }
  }
}

/// The files that each are an extension module of their own, as with `PYBIND11_MODULE`.
inline std::set<support::FileId> extension_modules(const project::Project& project) {
  std::set<support::FileId> files;
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    if (!unit->exports.empty()) files.insert(unit.unit);
  }
  return files;
}

/// Calls `visit` with all the definitions of each name.
void for_each_name(const project::Project& project, const auto& visit) {
  for (std::span<const project::Operator> rest = project.operators(); !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && rest[count].name == rest.front().name) ++count;
    visit(rest.first(count));
    rest = rest.subspan(count);
  }
}

}  // namespace schemacheck::detail::rules
