#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace schemacheck::sources::cpp {

/// Hashes of the names that a file may declare as functions. It is much cheaper to make than the
/// file's tokens and much smaller than its text, and spares most files a second reading.
class NameSketch {
 public:
  using Hash = std::uint32_t;
  static Hash hash_of(std::string_view name);

  NameSketch() = default;
  explicit NameSketch(std::string_view text);

  /// False only if the file declares none of the names with these hashes.
  [[nodiscard]] bool may_have_any(const std::unordered_set<Hash>& wanted) const;

 private:
  std::vector<Hash> hashes_;
};

}  // namespace schemacheck::sources::cpp
