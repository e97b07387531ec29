#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace schemacheck::support {

/// Picks the candidate for a "did you mean", by edit distance with transpositions, ignoring case.
class Suggester {
 public:
  explicit Suggester(std::string_view written);

  /// `candidate` must outlive the suggester.
  void consider(std::string_view candidate);
  /// The closest candidate that is near enough to be a slip; the first of equals.
  [[nodiscard]] std::optional<std::string_view> best() const { return best_; }
  /// Whether the best is at most one slip away and has no equal.
  [[nodiscard]] bool is_certain() const { return best_ && distance_ <= 1 && !tied_; }

 private:
  std::string_view written_;
  std::uint32_t letters_;
  std::optional<std::string_view> best_;
  std::size_t distance_;
  bool tied_ = false;
};

}  // namespace schemacheck::support
