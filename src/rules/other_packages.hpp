#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

/// Finds the callers that are written for another package's build of a namespace, such as a back
/// end's. Such a file asks for a name that the project's build lacks, and of the operators that it
/// uses, more are defined nowhere in sight than in that namespace.
class OtherPackages {
 public:
  explicit OtherPackages(const project::Project& project) : project_(project) {}

  /// Why the use may be right after all; empty if nothing suggests so.
  std::string_view excuse(const project::Use& use);

 private:
  using Caller = std::pair<support::FileId, project::Namespace>;

  void find_callers();

  const project::Project& project_;
  bool has_searched_ = false;
  std::set<Caller> callers_;
};

}  // namespace schemacheck::detail::rules
