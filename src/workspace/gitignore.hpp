#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "workspace/glob_index.hpp"

namespace schemacheck::workspace {

/// The patterns of one `.gitignore` file. Matching is polynomial, whatever the pattern.
class IgnoreRules {
 public:
  enum class Verdict : std::uint8_t { Unmatched, Ignored, Kept };

  /// Adds each line of `text`.
  void add(std::string_view text);
  [[nodiscard]] bool empty() const { return patterns_.empty(); }
  /// What the last matching pattern says. `path` holds the names from the rules' folder down to
  /// the entry. As in git, the caller does not descend into an ignored folder.
  [[nodiscard]] Verdict match(std::span<const std::string_view> path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> globs;  // one for each name of a path; `**` stands for any number
    std::uint64_t needed_bytes = 0;  // in the last name; this rules out most patterns
    bool is_anchored = false;        // if not, the one glob is for the last name
    bool is_negated = false;
    bool needs_folder = false;
  };

  void add_line(std::string_view line);

  std::vector<Pattern> patterns_;
  GlobIndex index_;  // of the patterns past the first few hundred
};

/// The names between the slashes of `path`, without empty ones.
std::vector<std::string_view> split_path(std::string_view path);

}  // namespace schemacheck::workspace
