#include "support/suggest.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "support/ascii.hpp"

namespace schemacheck::support {
namespace {

constexpr std::size_t longest_compared = 126;

/// Optimal string alignment distance, or anything above `limit` as soon as that is certain.
std::size_t edit_distance(std::string_view left, std::string_view right, std::size_t limit) {
  using Row = std::array<std::uint8_t, longest_compared + 1>;
  std::array<Row, 3> rows;
  for (std::size_t j = 0; j <= right.size(); ++j) rows[0][j] = static_cast<std::uint8_t>(j);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& above = rows[(i - 1) % 3];
    row[0] = static_cast<std::uint8_t>(i);
    std::size_t least = i;
    const char letter = to_lower(left[i - 1]);
    for (std::size_t j = 1; j <= right.size(); ++j) {
      const char other = to_lower(right[j - 1]);
      int cost = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (letter == other ? 0 : 1)});
      if (i > 1 && j > 1 && letter == to_lower(right[j - 2]) && to_lower(left[i - 2]) == other) {
        cost = std::min(cost, rows[(i - 2) % 3][j - 2] + 1);
      }
      row[j] = static_cast<std::uint8_t>(cost);
      least = std::min<std::size_t>(least, row[j]);
    }
    if (least > limit) return least;
  }
  return rows[left.size() % 3][right.size()];
}

/// The letters in `text`, as bits. Each edit changes at most two of them.
std::uint32_t letters_of(std::string_view text) {
  std::uint32_t letters = 0;
  for (const char c : text) letters |= 1U << (static_cast<unsigned char>(c) & 31U);
  return letters;
}

}  // namespace

Suggester::Suggester(std::string_view written)
    : written_(written),
      letters_(letters_of(written)),
      distance_(std::min<std::size_t>(written.size() / 3, 3)) {}

void Suggester::consider(std::string_view candidate) {
  const std::size_t longer = std::max(written_.size(), candidate.size());
  const std::size_t shorter = std::min(written_.size(), candidate.size());
  if (longer > longest_compared || longer - shorter > distance_) return;
  const auto differing = static_cast<std::size_t>(std::popcount(letters_ ^ letters_of(candidate)));
  if (differing > 2 * distance_ || candidate == best_) return;
  const std::size_t distance = edit_distance(written_, candidate, distance_);
  if (distance > distance_) return;
  tied_ = best_ && distance == distance_;
  if (tied_) return;
  best_ = candidate;
  distance_ = distance;
}

}  // namespace schemacheck::support
