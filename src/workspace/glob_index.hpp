#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace schemacheck::workspace {

/// Narrows many shell-style patterns to the few that could match. Each is filed under a short run
/// of bytes that every match must contain, and that few other patterns are filed under.
class GlobIndex {
 public:
  /// Its number is the count of those before it.
  void add(std::string_view pattern);
  /// The numbers, in order, of the patterns that could match the text of which `names` are the
  /// parts between slashes.
  [[nodiscard]] std::vector<std::uint32_t> candidates(
      std::span<const std::string_view> names) const;

 private:
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> by_run_;
  std::uint32_t count_ = 0;
};

}  // namespace schemacheck::workspace
