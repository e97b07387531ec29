#include "analysis/feasibility.hpp"

#include <algorithm>
#include <bit>
#include <bitset>
#include <limits>
#include <optional>

#include "analysis/constants.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_choices = 512;
constexpr int max_contradictions_of_first_attempt = 5000;
constexpr int max_contradictions_of_attempt = 250;

/// That a scalar lies in a range, or outside it.
struct Bound {
  Value subject = nullptr;
  std::int64_t least = std::numeric_limits<std::int64_t>::min() / 2;
  std::int64_t most = std::numeric_limits<std::int64_t>::max() / 2;
  bool is_outside = false;
};

std::optional<Bound> bound_of(Value test, bool holds) {
  if (test == nullptr) return std::nullopt;
  if (!test->is(Operator::Equal) && !test->is(Operator::Less)) return std::nullopt;
  const bool is_reversed = (*test)[0]->is_constant();
  const Value constant = (*test)[is_reversed ? 0 : 1];
  Bound bound{(*test)[is_reversed ? 1 : 0]};
  if (constant->number <= bound.least || constant->number >= bound.most) return std::nullopt;
  if (test->is(Operator::Equal) && (constant->is(Kind::Integer) || constant->is(Kind::String)))
    return Bound{bound.subject, constant->number, constant->number, !holds};
  if (!constant->is(Kind::Integer) || bound.subject->type != Name::Int) return std::nullopt;
  if (holds == is_reversed) {
    bound.least = constant->number + (holds ? 1 : 0);
  } else {
    bound.most = constant->number - (holds ? 1 : 0);
  }
  return bound;
}

/// The `n` of `n % 2`. Any other scalar stays.
Value dividend_of(Value scalar) {
  const bool is_remainder = (scalar->is(Operator::Remainder) || scalar->is(Operator::Modulo)) &&
                            (*scalar)[1]->is(Kind::Integer) && (*scalar)[1]->number > 0;
  return is_remainder ? (*scalar)[0] : scalar;
}

/// Looks for values of the atoms, and at a contradiction jumps back to the latest choice that has a
/// part in it. Past its limit on choices it takes such values to exist.
class Search {
 public:
  Search(const Values& values, bool compares, int max_contradictions, std::uint64_t attempt)
      : values_(values),
        compares_(compares),
        contradictions_left_(max_contradictions),
        attempt_(attempt),
        chosen_(values.conditions.atom_count()) {}

  std::optional<bool> run(Condition condition, std::span<const Condition> facts) {
    // Facts of one atom come first, since they leave no choice to take back.
    support::ShortList<Goal, 64> goals;
    const auto add_facts = [&](bool of_one_atom) {
      for (const Condition fact : facts) {
        if ((values_.conditions.decision(fact).size <= 1) == of_one_atom) goals.push_back({fact});
      }
    };
    add_facts(true);
    goals.push_back({condition});
    add_facts(false);
    for (std::size_t at = 1; at < goals.size(); ++at) goals[at - 1].next = &goals[at];
    const bool is_met = can_meet(goals.data());
    return is_met || contradictions_left_ >= 0 ? std::optional(is_met) : std::nullopt;
  }

 private:
  using Choices = std::bitset<max_choices>;
  struct Goal {
    Condition condition;
    const Goal* next = nullptr;
    const Choices* reason = nullptr;  // the choices that have led to it
  };

  bool can_meet(const Goal* goals) {
    for (; goals != nullptr; goals = goals->next) {
      Choices reason = goals->reason != nullptr ? *goals->reason : Choices();
      const Condition rest = rest_of(goals->condition, reason);
      if (rest == Condition::Never) return conflict_ = reason, false;
      if (rest == Condition::Always) continue;
      if (choices_ == max_choices) return true;
      if (contradictions_left_ < 0) return conflict_.reset(), false;
      return can_decide(values_.conditions.decision(rest), reason, goals->next);
    }
    return true;
  }

  struct Chosen {
    bool is_made;
    bool holds;
    std::uint16_t number;
  };

  /// What is left of the condition after the first atoms that are chosen.
  Condition rest_of(Condition condition, Choices& reason) const {
    while (true) {
      const Conditions::Decision decision = values_.conditions.decision(condition);
      const Chosen known = chosen_[decision.atom];
      if (!known.is_made) return condition;
      reason.set(known.number);
      condition = known.holds ? decision.then : decision.otherwise;
    }
  }

  bool can_decide(const Conditions::Decision& decision, Choices& reason, const Goal* later) {
    const std::size_t number = choices_;
    reason.set(number);
    const bool prefers = attempt_ == 0
                             ? values_.conditions.decision(decision.then).size <=
                                   values_.conditions.decision(decision.otherwise).size
                             : std::popcount(support::mixed(attempt_, decision.atom)) % 2 == 0;
    const bool first =
        decision.otherwise == Condition::Never || (decision.then != Condition::Never && prefers);
    if (can_choose(decision, first, reason, later)) return true;
    if (!conflict_[number]) return false;
    --contradictions_left_;
    const Choices first_conflict = conflict_;
    if (can_choose(decision, !first, reason, later)) return true;
    if (conflict_[number]) (conflict_ |= first_conflict).reset(number);
    return false;
  }

  bool can_choose(const Conditions::Decision& decision, bool holds, const Choices& reason,
                  const Goal* later) {
    const Condition definition = values_.conditions.definition(decision.atom);
    const Choices own = Choices().set(choices_);
    // The definition waits until the rest is decided, whose few atoms then rule out much of it.
    const Goal defined{holds ? definition : !definition, later, &own};
    const Goal rest{holds ? decision.then : decision.otherwise,
                    definition != Condition::Always ? &defined : later, &reason};
    const std::optional<Bound> bound =
        compares_ ? bound_of(values_.test_of(decision.atom), holds) : std::nullopt;
    if (bound) bounds_.emplace_back(*bound, choices_);
    chosen_[decision.atom] = {true, holds, static_cast<std::uint16_t>(choices_++)};
    const bool is_met = (!bound || has_value(bound->subject)) && can_meet(&rest);
    chosen_[decision.atom] = {};
    --choices_;
    if (bound) bounds_.pop_back();
    return is_met;
  }

  bool has_value(Value subject) {
    conflict_.reset();
    subject = dividend_of(subject);
    Bound range;
    support::ShortList<Bound, 8> others;
    for (const auto& [bound, number] : bounds_) {
      if (!same(dividend_of(bound.subject), subject)) continue;
      conflict_.set(number);
      if (bound.is_outside || !same(bound.subject, subject)) {
        others.push_back(bound);
      } else {
        range = {subject, std::max(range.least, bound.least), std::min(range.most, bound.most)};
      }
    }
    const auto admits = [&](const Bound& bound) {
      const Value term = bound.subject;
      const std::int64_t value = same(term, subject)
                                     ? range.least
                                     : *fold(term->as<Operator>(), range.least, (*term)[1]->number);
      return (value >= bound.least && value <= bound.most) != bound.is_outside;
    };
    for (std::size_t tried = 0; range.least <= range.most; ++range.least) {
      if (tried++ > others.size() + 8 || std::ranges::all_of(others, admits)) return true;
    }
    return false;
  }

  const Values& values_;
  bool compares_;
  int contradictions_left_;
  std::uint64_t attempt_;
  std::vector<Chosen> chosen_;  // by atom
  std::size_t choices_ = 0;
  std::vector<std::pair<Bound, std::size_t>> bounds_;  // each with the number of its choice
  Choices conflict_;
};

}  // namespace

std::optional<bool> is_feasible(const Values& values, Condition condition,
                                std::span<const Condition> facts, bool compares,
                                int max_contradictions) {
  // A bad early choice can take very long to refute, so later attempts choose at random.
  std::optional<bool> is_met;
  for (std::uint64_t attempt = 0; !is_met && max_contradictions > 0; ++attempt) {
    const int share =
        std::min(max_contradictions, attempt == 0 ? max_contradictions_of_first_attempt
                                                  : max_contradictions_of_attempt);
    max_contradictions -= share;
    is_met = Search(values, compares, share, attempt).run(condition, facts);
  }
  return is_met;
}

}  // namespace schemacheck::analysis
