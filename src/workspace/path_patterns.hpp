#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/gitignore.hpp"

namespace schemacheck::workspace {

/// Patterns in `.gitignore` syntax that choose files for a setting. One that matches a folder
/// chooses all below it, and one that starts with `!` chooses every other file.
class PathPatterns {
 public:
  /// The patterns that have a slash start at the folder `base`.
  explicit PathPatterns(const std::string& base);

  void add(std::string_view pattern);
  /// The positions, in the order of adding, of the patterns that choose the file.
  [[nodiscard]] std::vector<std::size_t> choosing(std::string_view path) const;

 private:
  struct Pattern {
    IgnoreRules rules;
    bool is_negated = false;
  };

  std::string base_;  // absolute
  std::vector<Pattern> patterns_;
};

}  // namespace schemacheck::workspace
