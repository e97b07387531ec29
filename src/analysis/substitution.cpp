#include "analysis/substitution.hpp"

#include "analysis/aggregates.hpp"
#include "analysis/constants.hpp"

namespace schemacheck::analysis {
namespace {

using support::number_of;

constexpr std::uint64_t number_of(Condition condition) {
  return static_cast<std::uint64_t>(condition);
}

constexpr int max_depth_of_projection = 400;

}  // namespace

Condition Projection::operator()(Condition condition, int depth) {
  Conditions& conditions = values_.conditions;
  const Conditions::Decision decision = conditions.decision(condition);
  if (decision.atom == 0 || decision.newest < first_symbol_) return condition;
  if (const Condition* known = done_.find(number_of(condition))) return *known;
  if (depth == max_depth_of_projection) return Condition::Always;
  const auto projected = [&](Condition part) { return (*this)(part, depth + 1); };
  const Condition then = projected(decision.then);
  const Condition otherwise = projected(decision.otherwise);
  const Value test = values_.test_of(decision.atom);
  const Condition definition = conditions.definition(decision.atom);
  if (then == decision.then && otherwise == decision.otherwise &&
      (test != nullptr ? !is_dropped(test) : projected(definition) == definition))
    return done_.add(number_of(condition), condition);
  const auto may_be = [&](bool holds, Condition rest) {
    if (rest == Condition::Never || (test != nullptr && is_dropped(test))) return rest;
    const Condition atom = test != nullptr ? test->atom : definition;
    const Condition literal = holds ? atom : !atom;
    return conditions.both(rest, test != nullptr ? literal : projected(literal));
  };
  return done_.add(
      number_of(condition),
      then == otherwise ? then : conditions.either(may_be(true, then), may_be(false, otherwise)));
}

Value Projection::operator()(Value value) {
  if (!value->has_choice || value->newest < first_symbol_) return value;
  EntryList entries(value->entries.begin(), value->entries.end());
  bool overlap = value->is_open;
  for (Entry& entry : entries) {
    entry.value = (*this)(entry.value);
    if (!value->is(Kind::Choice)) continue;
    const Key guard = static_cast<Key>((*this)(entry.guard()));
    overlap |= std::exchange(entry.key, guard) != guard;
  }
  if (overlap == value->is_open) return values_.with_parts(value, entries);
  Cases cases(values_, true);
  for (const Entry& entry : entries) cases.add(entry.guard(), entry.value);
  return cases.result();
}

bool Projection::is_dropped(Value test) const {
  if (test->newest < first_symbol_) return false;
  return test->is(Kind::Symbol) || std::ranges::any_of(test->entries, [&](const Entry& entry) {
           return is_dropped(entry.value);
         });
}

Value Substitution::operator()(Value value) {
  const bool may_move = moves_cells_ && (value->reach.cells || value->reach.closures);
  if ((value->newest < first_symbol_ && !may_move) || value->is_constant()) return value;
  if (const Value* done = values_done_.find(number_of(value))) return *done;
  const Value built = value->entries.empty() ? value : rebuilt(value);
  // A term that has folded into one of its operands is replaced already.
  return values_done_.add(number_of(value), built->kind == value->kind ? rule_(built) : built);
}

Value Substitution::rebuilt(Value value) {
  EntryList entries;
  for (const Entry& entry : value->entries) {
    const Key key = value->is(Kind::Choice) ? static_cast<Key>((*this)(entry.guard())) : entry.key;
    entries.push_back({key, (*this)(entry.value)});
  }
  if (std::ranges::equal(entries, value->entries)) return value;
  if (value->is(Kind::Choice)) {
    const Value chosen = values_.with_parts(value, entries);
    return chosen->is(Kind::Undefined) ? values_.unknown() : chosen;
  }
  const auto op = value->as<Operator>();
  if (!value->is(Kind::Operation) || op > Operator::Item)
    return values_.with_entries(value, entries);
  const Value first = entries[0].value;
  if (entries.size() == 1) return apply(values_, op, first);
  if (op == Operator::Item) return item_of(values_, first, entries[1].value);
  if (op == Operator::Add && value->type == Name::List)
    return concatenated(values_, first, entries[1].value);
  return apply(values_, op, first, entries[1].value);
}

Condition Substitution::operator()(Condition condition) {
  // A path can test thousands of atoms in a row, which is too deep for recursion.
  const auto find = [&](Condition one) -> std::optional<Condition> {
    const Conditions::Decision decision = values_.conditions.decision(one);
    if (decision.atom == 0 || decision.newest < first_symbol_) return one;
    const Condition* done = conditions_done_.find(number_of(one));
    return done != nullptr ? std::optional(*done) : std::nullopt;
  };
  if (const std::optional<Condition> done = find(condition)) return *done;
  for (support::ShortList<Condition, 32> open{condition}; !open.empty();) {
    const Conditions::Decision decision = values_.conditions.decision(open.back());
    const std::optional<Condition> then = find(decision.then);
    const std::optional<Condition> otherwise = find(decision.otherwise);
    const Condition definition = values_.conditions.definition(decision.atom);
    std::optional<Condition> holds = find(definition);
    if (!holds && then && otherwise && definitions_left_ == 0)
      holds = conditions_done_.add(number_of(definition), values_.arbitrary());
    if (!holds && then && otherwise) --definitions_left_;
    if (!then || !otherwise || !holds) {
      open.push_back(!then ? decision.then : !otherwise ? decision.otherwise : definition);
      continue;
    }
    bool is_same = *holds == definition;
    if (const Value test = values_.test_of(decision.atom)) {
      const Value replaced = (*this)(test);
      // An unknown becomes a symbol, so that each use of the atom gets the same answer.
      if (replaced->is(Kind::Unknown)) values_done_.add(number_of(test)) = values_.symbol();
      holds = replaced == test ? test->atom : truth(values_, (*this)(test));
      is_same = *holds == test->atom;
    }
    is_same &= *then == decision.then && *otherwise == decision.otherwise;
    conditions_done_.add(number_of(open.back())) =
        is_same ? open.back() : values_.conditions.choose(*holds, *then, *otherwise);
    open.pop_back();
  }
  return *find(condition);
}

}  // namespace schemacheck::analysis
