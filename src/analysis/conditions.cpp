#include "analysis/conditions.hpp"

#include <algorithm>
#include <utility>

#include "support/word_map.hpp"

namespace schemacheck::analysis {
namespace {

/// A node that lies further down its list is made again, which only hides that the two are equal.
constexpr int max_parents_searched = 64;
/// Few results are wanted again much later, and a larger cache is slower to reach.
constexpr std::size_t max_cached = 4096;

constexpr std::uint32_t bits_of(Condition condition) {
  return static_cast<std::uint32_t>(condition);
}
constexpr bool is_complemented(Condition condition) { return (bits_of(condition) & 1U) != 0; }

std::uint64_t hash_of(Condition left, Condition right) {
  return support::mixed(0, std::uint64_t{bits_of(left)} << 22U ^ bits_of(right));
}

}  // namespace

Condition Conditions::add_atom(std::uint32_t newest) {
  const auto literal = static_cast<Condition>(nodes_.size() << 1U);
  nodes_.push_back({{static_cast<std::uint32_t>(atoms_.size()), Condition::Always, Condition::Never,
                     newest, 1}});
  atoms_.push_back({literal});
  return literal;
}

Condition Conditions::bounded(Condition left, Condition right) {
  if (left == Condition::Never || right == Condition::Never || left == !right)
    return Condition::Never;
  const auto size_of = [this](Condition condition) { return node_of(condition).size; };
  if (nodes_.size() > cache_.size() && cache_.size() < max_cached) cache_.assign(max_cached, {});
  if (size_of(left) > max_size) left = as_atom(left);
  if (size_of(right) > max_size) right = as_atom(right);
  while (true) {
    work_left_ = size_of(left) > 1 && size_of(right) > 1 ? max_work : 2 * max_size;
    const Condition result = conjoin(left, right);
    if (work_left_ >= 0) return result;
    Condition& larger = size_of(left) > size_of(right) ? left : right;
    larger = as_atom(larger);
  }
}

bool Conditions::overlap(Condition left, Condition right) const {
  const auto short_form = [this](Condition condition) {
    const Node& node = node_of(condition);
    if (node.size <= max_size || node.short_form == Condition::Always) return condition;
    return is_complemented(condition) ? !node.short_form : node.short_form;
  };
  int work_left = 2 * max_size;
  return meet(short_form(left), short_form(right), work_left);
}

bool Conditions::meet(Condition left, Condition right, int& work_left) const {
  if (left == Condition::Never || right == Condition::Never || left == !right) return false;
  if (left == Condition::Always || right == Condition::Always || left == right || --work_left < 0)
    return true;
  Decision one = decision(left);
  Decision other = decision(right);
  if (one.atom < other.atom) one.then = one.otherwise = left;
  if (other.atom < one.atom) other.then = other.otherwise = right;
  return meet(one.then, other.then, work_left) || meet(one.otherwise, other.otherwise, work_left);
}

Condition Conditions::as_atom(Condition condition) {
  if (is_complemented(condition)) return !as_atom(!condition);
  if (node_of(condition).short_form == Condition::Always) {
    const Condition atom = add_atom(node_of(condition).newest);
    atoms_.back().definition = condition;
    nodes_[bits_of(condition) >> 1U].short_form = atom;
  }
  return node_of(condition).short_form;
}

Condition Conditions::conjoin(Condition left, Condition right) {
  if (right < left) std::swap(left, right);
  if (left == Condition::Always || left == right) return right;
  if (left == Condition::Never || left == !right) return Condition::Never;
  const std::size_t hash = hash_of(left, right);
  const Cached& known = cache_[hash & (cache_.size() - 1)];
  if (known.left == left && known.right == right) return known.result;
  if (--work_left_ < 0) return Condition::Never;

  Decision one = decision(left);
  Decision other = decision(right);
  const std::uint32_t atom = std::max(one.atom, other.atom);
  if (one.atom != atom) one.then = one.otherwise = left;
  if (other.atom != atom) other.then = other.otherwise = right;
  const Condition then = conjoin(one.then, other.then);
  const Condition otherwise = conjoin(one.otherwise, other.otherwise);
  if (work_left_ < 0) return Condition::Never;
  const Condition result = make(atom, then, otherwise);
  cache_[hash & (cache_.size() - 1)] = {left, right, result};
  return result;
}

Condition Conditions::make(std::uint32_t atom, Condition then, Condition otherwise) {
  if (then == otherwise) return then;
  if (is_complemented(then)) return !make(atom, !then, !otherwise);
  const Condition literal = atoms_[atom].literal;
  if (then == Condition::Always && otherwise == Condition::Never) return literal;
  std::uint32_t& first = nodes_[bits_of(std::max({literal, then, otherwise})) >> 1U].first_parent;
  int searched = 0;
  for (std::uint32_t at = first; at != 0 && ++searched <= max_parents_searched;
       at = nodes_[at].next_parent) {
    const Node& known = nodes_[at];
    if (known.atom == atom && known.then == then && known.otherwise == otherwise)
      return static_cast<Condition>(at << 1U);
  }
  const auto index = static_cast<std::uint32_t>(nodes_.size());
  const std::uint32_t next = std::exchange(first, index);
  const std::uint32_t newest =
      std::max({node_of(literal).newest, node_of(then).newest, node_of(otherwise).newest});
  nodes_.push_back(
      {{atom, then, otherwise, newest, 1 + node_of(then).size + node_of(otherwise).size}, 0, next});
  return static_cast<Condition>(index << 1U);
}

}  // namespace schemacheck::analysis
