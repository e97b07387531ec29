#include "analysis/conditions.hpp"

#include <algorithm>
#include <utility>

#include "support/word_map.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::uint32_t bits_of(Condition condition) {
  return static_cast<std::uint32_t>(condition);
}
constexpr bool is_complemented(Condition condition) { return (bits_of(condition) & 1U) != 0; }

std::uint64_t hash_of(Condition left, Condition right) {
  return support::mixed(0, std::uint64_t{bits_of(left)} << 22U ^ bits_of(right));
}

}  // namespace

Condition Conditions::add_atom(std::uint32_t newest) {
  atoms_.push_back({newest});
  return make(static_cast<std::uint32_t>(atoms_.size() - 1), Condition::Always, Condition::Never);
}

Conditions::Decision Conditions::decision(Condition condition) const {
  const Decision& stored = decisions_[bits_of(condition) >> 1U];
  if (!is_complemented(condition)) return stored;
  return {stored.atom, !stored.then, !stored.otherwise, stored.newest, stored.size};
}

Condition Conditions::bounded(Condition left, Condition right) {
  if (left == Condition::Never || right == Condition::Never || left == !right)
    return Condition::Never;
  const auto size_of = [this](Condition condition) {
    return decisions_[bits_of(condition) >> 1U].size;
  };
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
    if (!is_large(condition)) return condition;
    const auto known = defined_.find(is_complemented(condition) ? !condition : condition);
    if (known == defined_.end()) return condition;
    return is_complemented(condition) ? !known->second : known->second;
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
  const auto [known, is_new] = defined_.try_emplace(condition);
  if (!is_new) return known->second;
  known->second = add_atom(decision(condition).newest);
  atoms_.back().definition = condition;
  return known->second;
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
  if (decisions_.size() * 2 >= unique_.size()) grow();
  const Decision wanted{
      atom, then, otherwise,
      std::max({atoms_[atom].newest, decision(then).newest, decision(otherwise).newest}),
      1 + decision(then).size + decision(otherwise).size};
  std::uint32_t& index = place_of(wanted);
  if (index == 0) {
    index = static_cast<std::uint32_t>(decisions_.size());
    decisions_.push_back(wanted);
  }
  return static_cast<Condition>(index << 1U);
}

std::uint32_t& Conditions::place_of(const Decision& wanted) {
  for (std::size_t place = support::mixed(hash_of(wanted.then, wanted.otherwise), wanted.atom);;
       ++place) {
    std::uint32_t& index = unique_[place & (unique_.size() - 1)];
    const Decision& known = decisions_[index];
    if (index == 0 || (known.atom == wanted.atom && known.then == wanted.then &&
                       known.otherwise == wanted.otherwise))
      return index;
  }
}

void Conditions::grow() {
  unique_.assign(std::max<std::size_t>(unique_.size() * 4, 256), 0);
  // Few results are wanted again much later, and a larger cache is slower to reach.
  cache_.assign(std::min<std::size_t>(unique_.size() / 2, 1U << 15U), {});
  for (std::uint32_t index = 1; index < decisions_.size(); ++index)
    place_of(decisions_[index]) = index;
}

}  // namespace schemacheck::analysis
