#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace schemacheck::semantic {

/// One arm of a conditional (`#if`, Python's `if` or `try`, a YAML section, a function that may
/// never be called) around a statement. Two statements surely run together only if the branches of
/// one begin with all the branches of the other.
struct Branch {
  std::uint32_t conditional = 0;  // unique within one `Facts`; `Branch{}` is no condition at all
  std::uint32_t arm = 0;

  friend constexpr auto operator<=>(Branch, Branch) = default;
};

/// Outermost first.
using Branches = std::vector<Branch>;

/// Whether no build has both.
inline bool are_exclusive_arms(const Branches& left, const Branches& right) {
  return std::ranges::any_of(left, [&](Branch mine) {
    return std::ranges::any_of(right, [&](Branch theirs) {
      return mine.conditional == theirs.conditional && mine.arm != theirs.arm;
    });
  });
}

/// What a statement records of the `open` branches around it, so that deep nesting costs linear
/// memory. Past the limit the innermost stands for all the rest, which can hide a duplicate but
/// never invents one.
inline Branches recorded_branches(const Branches& open) {
  constexpr std::size_t max_branches = 16;
  if (open.size() <= max_branches) return open;
  Branches recorded(open.begin(), open.begin() + max_branches);
  recorded.back() = open.back();
  return recorded;
}

}  // namespace schemacheck::semantic
