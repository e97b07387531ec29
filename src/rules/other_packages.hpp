#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

/// Finds the callers that are written for another package's build of a namespace, such as a back
/// end's. A project owns a namespace whose name it spells in `TORCH_LIBRARY` or a `"DEF"` library.
/// One that is named after the extension module, as `_C` is, any other package may build too.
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
