#include "workspace/path_patterns.hpp"

#include <span>

#include "workspace/paths.hpp"

namespace schemacheck::workspace {

PathPatterns::PathPatterns(const std::string& base) : base_(absolute_path(base)) {}

void PathPatterns::add(std::string_view pattern) {
  Pattern& added = patterns_.emplace_back();
  added.is_negated = pattern.starts_with('!');
  if (added.is_negated) pattern.remove_prefix(1);
  if (pattern == "." || pattern == "./") pattern = "*";
  if (pattern.starts_with("./")) pattern.remove_prefix(1);
  added.rules.add(pattern);
}

std::vector<std::size_t> PathPatterns::choosing(std::string_view path) const {
  if (patterns_.empty()) return {};
  const std::string relative = relative_path(path, base_);
  const std::vector<std::string_view> names = split_path(relative);
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < patterns_.size(); ++i) {
    bool matches = false;
    for (std::size_t depth = 1; depth <= names.size() && !matches; ++depth) {
      matches = patterns_[i].rules.match(std::span(names).first(depth), depth < names.size()) ==
                IgnoreRules::Verdict::Ignored;
    }
    if (matches != patterns_[i].is_negated) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace schemacheck::workspace
