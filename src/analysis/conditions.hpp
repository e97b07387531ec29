#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace schemacheck::analysis {

/// A Boolean function of atoms.
enum class Condition : std::uint32_t { Always, Never };

constexpr Condition operator!(Condition condition) {
  return static_cast<Condition>(static_cast<std::uint32_t>(condition) ^ 1U);
}

/// Reduced ordered binary decision diagrams with complemented edges. Newer atoms lie nearer the
/// root, so that adding a test to a path takes constant time. A large operand is replaced by an
/// atom that it defines, so every operation takes bounded time, and only `is_feasible` sees through
/// that.
class Conditions {
 public:
  struct Decision {
    std::uint32_t atom = 0;  // from 1
    Condition then = Condition::Always;
    Condition otherwise = Condition::Always;
    std::uint32_t newest = 0;  // the latest symbol that any of its atoms mentions
    std::uint32_t size = 0;    // as a tree
  };

  Condition add_atom(std::uint32_t newest);
  Condition both(Condition left, Condition right) {
    if (left == Condition::Always || left == right) return right;
    return right == Condition::Always ? left : bounded(left, right);
  }
  Condition either(Condition left, Condition right) { return !both(!left, !right); }
  Condition choose(Condition test, Condition then, Condition otherwise) {
    return either(both(test, then), both(!test, otherwise));
  }
  /// Whether `both` would give other than `Never`, found without making a decision.
  [[nodiscard]] bool overlap(Condition left, Condition right) const;
  [[nodiscard]] bool is_large(Condition condition) const {
    return decision(condition).size > max_size;
  }

  /// The atom is 0 for a constant.
  [[nodiscard]] Decision decision(Condition condition) const {
    const Decision& stored = node_of(condition);
    const auto sign = static_cast<std::uint32_t>(condition) & 1U;
    const auto signed_like = [sign](Condition edge) {
      return static_cast<Condition>(static_cast<std::uint32_t>(edge) ^ sign);
    };
    return {stored.atom, signed_like(stored.then), signed_like(stored.otherwise), stored.newest,
            stored.size};
  }
  /// `Always` for an atom that stands for no other condition.
  [[nodiscard]] Condition definition(std::uint32_t atom) const { return atoms_[atom].definition; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::size_t atom_count() const { return atoms_.size(); }

 private:
  static constexpr std::uint32_t max_size = 24;
  static constexpr int max_work = 24;

  /// A node is found again in a list at the newest of its children and its atom's own node. That
  /// list is short and still in the processor's cache, where a hash table would not be.
  struct Node : Decision {
    std::uint32_t first_parent = 0;
    std::uint32_t next_parent = 0;
    Condition short_form = Condition::Always;  // the atom that it defines, if any
  };
  struct Atom {
    Condition literal = Condition::Always;
    Condition definition = Condition::Always;
  };
  struct Cached {
    Condition left = Condition::Always;
    Condition right = Condition::Always;
    Condition result = Condition::Always;
  };

  [[nodiscard]] const Node& node_of(Condition condition) const {
    return nodes_[static_cast<std::uint32_t>(condition) >> 1U];
  }
  Condition bounded(Condition left, Condition right);
  Condition as_atom(Condition condition);
  bool meet(Condition left, Condition right, int& work_left) const;
  Condition conjoin(Condition left, Condition right);
  Condition make(std::uint32_t atom, Condition then, Condition otherwise);

  std::vector<Node> nodes_{1};
  std::vector<Atom> atoms_{1};
  std::vector<Cached> cache_{256};
  int work_left_ = 0;
};

}  // namespace schemacheck::analysis
