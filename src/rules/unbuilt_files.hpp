#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

/// Finds the C++ files of kernels that were left behind: the build names a file that defines
/// operators of their namespace, and does not name them.
class UnbuiltFiles {
 public:
  explicit UnbuiltFiles(const project::Project& project) : project_(project) {}

  /// Why a fault of the binding does no harm; empty if it may.
  std::string_view excuse(const project::Binding& binding);

 private:
  [[nodiscard]] bool is_left_behind(const project::Binding& binding) const;

  const project::Project& project_;
  std::map<std::pair<support::FileId, project::Namespace>, bool> known_;
};

}  // namespace schemacheck::detail::rules
