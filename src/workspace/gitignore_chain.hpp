#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "workspace/gitignore.hpp"

namespace schemacheck::workspace {

/// The ignore files in force in one folder, innermost first. Copies share their rules.
/// All paths are absolute and free of links.
class IgnoreChain {
 public:
  /// What `folder` inherits from its parents up to `root`. Nothing if they ignore it.
  static std::optional<IgnoreChain> above(const std::string& folder, const std::string& root,
                                          const std::string& exclude_file);
  /// The start of a chain at the root of a repository: its `info/exclude`.
  static IgnoreChain of_repository(const std::string& root, const std::string& exclude_file);

  /// This chain with the `.gitignore` of `folder` added.
  [[nodiscard]] IgnoreChain entering(const std::string& folder) const;
  /// `path` holds the names from the root of the file system.
  [[nodiscard]] bool ignores(std::span<const std::string_view> path, bool is_folder) const;

 private:
  struct Link {
    IgnoreRules rules;
    std::size_t depth = 0;  // of the rules' folder
    std::shared_ptr<const Link> outer;
  };

  [[nodiscard]] IgnoreChain with_file(const std::string& folder, const std::string& file) const;

  std::shared_ptr<const Link> innermost_;
};

}  // namespace schemacheck::workspace
