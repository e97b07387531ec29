#pragma once

#include <vector>

#include "diff/side.hpp"

namespace schemacheck::diff {

/// A definition and what became of it. One of the two is null for an added or removed operator.
struct Pair {
  const Variant* before = nullptr;
  const Variant* after = nullptr;
  /// `before` has no counterpart of its own, and `after` is the closest twin that remains.
  bool is_stand_in = false;
};

/// The pairs of one operator: one, unless it is defined more than once.
using OperatorPairs = std::vector<Pair>;

/// Decides which definitions to compare. Operators come in the order of their first definition.
std::vector<OperatorPairs> pair_variants(const std::vector<Variant>& olds,
                                         const std::vector<Variant>& news);

}  // namespace schemacheck::diff
