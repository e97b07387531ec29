#include "analysis/feasibility.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <unordered_map>

#include "analysis/constants.hpp"

namespace schemacheck::analysis {
namespace {

constexpr int max_decisions = 2000;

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

/// Looks for values of the atoms by backtracking. Past its limit it takes them to exist.
class Search {
 public:
  Search(const Values& values, bool compares) : values_(values), compares_(compares) {}

  struct Goal {
    Condition condition;
    const Goal* next = nullptr;
  };

  bool can_meet(const Goal* goals) {
    for (; goals != nullptr; goals = goals->next) {
      Conditions::Decision decision = values_.conditions.decision(goals->condition);
      Condition rest = goals->condition;
      for (auto known = chosen_.find(decision.atom); known != chosen_.end();
           known = chosen_.find(decision.atom))
        decision =
            values_.conditions.decision(rest = known->second ? decision.then : decision.otherwise);
      if (rest == Condition::Never) return false;
      if (rest == Condition::Always) continue;
      const bool is_then_nearer = values_.conditions.decision(decision.then).size <=
                                  values_.conditions.decision(decision.otherwise).size;
      return ++tried_ > max_decisions || can_choose(decision, is_then_nearer, goals->next) ||
             can_choose(decision, !is_then_nearer, goals->next);
    }
    return true;
  }

 private:
  bool can_choose(const Conditions::Decision& decision, bool holds, const Goal* later) {
    const Goal rest{holds ? decision.then : decision.otherwise, later};
    if (rest.condition == Condition::Never) return false;
    const Condition definition = values_.conditions.definition(decision.atom);
    const Goal defined{holds ? definition : !definition, &rest};
    const std::optional<Bound> bound =
        compares_ ? bound_of(values_.test_of(decision.atom), holds) : std::nullopt;
    if (bound) bounds_.push_back(*bound);
    chosen_[decision.atom] = holds;
    const bool is_met = (!bound || has_value(bound->subject)) &&
                        can_meet(definition != Condition::Always ? &defined : &rest);
    chosen_.erase(decision.atom);
    if (bound) bounds_.pop_back();
    return is_met;
  }

  [[nodiscard]] bool has_value(Value subject) const {
    Bound range;
    std::vector<std::int64_t> excluded;
    for (const Bound& bound : bounds_) {
      if (!same(bound.subject, subject)) continue;
      if (bound.is_outside) excluded.push_back(bound.least);
      if (!bound.is_outside)
        range = {subject, std::max(range.least, bound.least), std::min(range.most, bound.most)};
    }
    while (range.least <= range.most && std::ranges::count(excluded, range.least) > 0)
      ++range.least;
    return range.least <= range.most;
  }

  const Values& values_;
  bool compares_;
  std::unordered_map<std::uint32_t, bool> chosen_;
  std::vector<Bound> bounds_;
  int tried_ = 0;
};

}  // namespace

bool is_feasible(const Values& values, Condition condition, std::span<const Condition> facts,
                 bool compares) {
  // Facts of one atom come first, since they leave no choice to take back.
  std::vector<Search::Goal> goals;
  const auto add_facts = [&](bool of_one_atom) {
    for (const Condition fact : facts) {
      if ((values.conditions.decision(fact).size <= 1) == of_one_atom) goals.push_back({fact});
    }
  };
  add_facts(true);
  goals.push_back({condition});
  add_facts(false);
  for (std::size_t at = 1; at < goals.size(); ++at) goals[at - 1].next = &goals[at];
  return Search(values, compares).can_meet(goals.data());
}

}  // namespace schemacheck::analysis
