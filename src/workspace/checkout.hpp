#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::workspace {

/// Files that git knows in one work tree. All paths are absolute and free of links.
class Checkout {
 public:
  /// The root of the work tree that holds `folder`.
  static std::optional<std::string> root_above(std::string_view folder);

  /// The tracked files. Git is asked on first use; if it cannot say, there are none.
  explicit Checkout(std::string root) : root_(std::move(root)) {}
  /// Just these, each a path from the root.
  Checkout(std::string root, std::vector<std::string> files);

  /// Whether `path` is one of the files, a submodule, or a folder that holds either.
  /// Any thread may ask.
  [[nodiscard]] bool has(std::string_view path) const;
  /// After `has`, why git could not say; empty if it could.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// Where its `info/exclude` is, which a linked work tree shares with the main one.
  [[nodiscard]] std::string exclude_file() const;

 private:
  std::string root_;
  mutable std::once_flag listing_;
  mutable std::vector<std::string> files_;  // sorted
  mutable std::string failure_;
};

}  // namespace schemacheck::workspace
