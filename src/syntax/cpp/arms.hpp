#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace schemacheck::syntax::cpp {

/// That a condition holds, or that it does not.
struct Assumption {
  std::uint32_t condition = 0;  // a hash, so it is the same in every file
  bool is_negated = false;

  friend bool operator==(Assumption, Assumption) = default;
};

/// 0 is outside every conditional.
using ArmId = std::uint32_t;

/// The arms of a file's conditionals, as a tree. An `#elif` is an `#if` inside an `#else`.
class Arms {
 public:
  /// Past this depth the innermost assumption stands for all the rest.
  static constexpr std::size_t deepest = 16;

  ArmId add(ArmId parent, Assumption assumption) {
    if (arms_[parent].depth == deepest) parent = arms_[parent].parent;
    arms_.push_back({assumption, parent, arms_[parent].depth + 1});
    return static_cast<ArmId>(arms_.size() - 1);
  }

  /// Outermost first.
  [[nodiscard]] std::vector<Assumption> assumptions(ArmId arm) const {
    std::vector<Assumption> all(arms_[arm].depth);
    for (; arm != 0; arm = arms_[arm].parent) all[arms_[arm].depth - 1] = arms_[arm].assumption;
    return all;
  }

  /// Whether every build that takes `arm` takes `other`.
  [[nodiscard]] bool implies(ArmId arm, ArmId other) const {
    for (; other != 0; other = arms_[other].parent) {
      if (!assumes(arm, arms_[other].assumption)) return false;
    }
    return true;
  }

  [[nodiscard]] bool excludes(ArmId arm, ArmId other) const {
    for (; other != 0; other = arms_[other].parent) {
      const Assumption theirs = arms_[other].assumption;
      if (assumes(arm, {theirs.condition, !theirs.is_negated})) return true;
    }
    return false;
  }

 private:
  struct Arm {
    Assumption assumption{};
    ArmId parent = 0;
    std::size_t depth = 0;
  };

  [[nodiscard]] bool assumes(ArmId arm, Assumption assumption) const {
    while (arm != 0 && arms_[arm].assumption != assumption) arm = arms_[arm].parent;
    return arm != 0;
  }

  std::vector<Arm> arms_ = std::vector<Arm>(1);
};

}  // namespace schemacheck::syntax::cpp
