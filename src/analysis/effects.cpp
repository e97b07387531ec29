#include "analysis/effects.hpp"

#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/feasibility.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_pending = 256;
/// A larger object loses its scalars on every path, since to keep both forms would double it.
constexpr std::size_t max_size_blurred_on_one_path = 128;
/// They are granted past the limit too, since an unknown constant would let a store count.
constexpr std::size_t steps_for_constant = 2048;
constexpr int max_contradictions_of_path = 1000;
/// A proof may take more, except at a place where one has already stopped at this limit.
constexpr int max_contradictions_of_proof = 15'000;

/// Visits all that a value holds, through the cells that it leads to.
template <typename Visit>
class Traversal {
 public:
  Traversal(Engine& engine, const Visit& visit) : engine_(engine), visit_(visit) {}

  /// `visit` says whether to go into a value. A guard is only worked out if it `is_guarded`.
  void run(Value start, bool is_guarded) {
    for (support::ShortList<Entry, 16> open{{0, start}}; !open.empty();) {
      const Entry next = open.back();
      open.pop_back();
      const Value value = next.value;
      if (value->is_scalar || !visit_(value, next.guard())) continue;
      if (value->is(Kind::Aggregate) || value->kind >= Kind::Partial) {
        for (const Entry& entry : value->entries) {
          const bool is_case = is_guarded && value->is(Kind::Choice);
          const Condition guard =
              is_case ? engine_.both(next.guard(), entry.guard()) : next.guard();
          if (guard != Condition::Never) open.push_back({static_cast<Key>(guard), entry.value});
        }
      } else if (value->reach.cells && is_new(value)) {
        open.push_back({next.key, value->is(Kind::Memory) ? engine_.store.read(value->cell())
                                                          : contents(engine_, value)});
      }
    }
  }

 private:
  bool is_new(Value address) {
    const auto is_same = [&](Value seen) { return same(seen, address); };
    if (std::ranges::any_of(seen_, is_same)) return false;
    engine_.steps += 1 + seen_.size() / 8;
    seen_.push_back(address);
    return true;
  }

  Engine& engine_;
  const Visit& visit_;
  support::ShortList<Value, 8> seen_;
};

/// The object with nothing known of its other fields.
Value with_only_tensors(Values& values, Value object) {
  EntryList fields(object->entries.begin(), object->entries.end());
  for (Entry& field : fields) {
    if (field.key != class_key && !field.value->is(Form::Tensor))
      field.value = blurred(values, field.value);
  }
  return values.with_entries(object, fields);
}

void record(Engine& engine, Effect effect) {
  effect.guard = engine.concretise(engine.both(effect.guard, engine.store.context()));
  std::vector<const CallStep*> calls;
  for (const Activation* one = engine.running; one != nullptr; one = one->caller)
    calls.insert(calls.begin(), &one->step);
  for (const CallStep* step = effect.calls; step != nullptr; step = step->inner)
    calls.push_back(step);
  engine.domain.record(effect, calls);
}

/// Whether the scalar depends on one of those measures of the argument.
bool mentions(Engine& engine, Value scalar, Value memory,
              std::initializer_list<std::string_view> measures) {
  if (scalar->is(Kind::Parameter)) return mentions(engine, scalar->actual, memory, measures);
  if (scalar->is(Kind::Applied) && !scalar->entries.empty() && (*scalar)[0]->is(Kind::Argument) &&
      (*scalar)[0]->number == memory->number)
    return std::ranges::count(measures, engine.values.text(static_cast<Name>(scalar->number))) > 0;
  return std::ranges::any_of(scalar->entries, [&](const Entry& operand) {
    return mentions(engine, operand.value, memory, measures);
  });
}

/// The first test that passes, or null.
Value find_test(Engine& engine, const auto& passes) {
  engine.steps += engine.values.conditions.atom_count() / 64;
  for (std::uint32_t atom = 1; atom < engine.values.conditions.atom_count(); ++atom) {
    const Value test = engine.values.test_of(atom);
    if (test != nullptr && passes(test)) return test;
  }
  return nullptr;
}

}  // namespace

bool is_conversion_tested(Engine& engine, Value memory) {
  if (memory->access.certainty == Certainty::Cast && (engine.typed & memory->reach.memory()) != 0)
    return true;
  return find_test(engine, [&](Value test) {
           return memory->access.certainty == Certainty::Packed
                      ? mentions(engine, test, memory, {"is_contiguous", "stride", "strides"})
                      : mentions(engine, test, memory,
                                 {"dtype", "scalar_type", "element_size", "device"});
         }) != nullptr;
}

Certainty certainty_of(Engine& engine, Value memory) {
  const Certainty certainty = memory->access.certainty;
  return certainty == Certainty::Cast && is_conversion_tested(engine, memory) ? Certainty::Gathered
                                                                              : certainty;
}

Condition if_not_copied(Engine& engine, Value memory) {
  const Certainty certainty = memory->access.certainty;
  if (certainty == Certainty::Certain || certainty == Certainty::Doubtful) return Condition::Always;
  const Value compared = is_not_copied(engine.values, memory);
  const Value test = find_test(engine, [&](Value one) {
    return same(one, compared) || (certainty == Certainty::Packed && one->is(Kind::Applied) &&
                                   mentions(engine, one, memory, {"is_contiguous"}));
  });
  return test != nullptr ? engine.values.atom(test) : Condition::Always;
}

void keep_pending(Engine& engine, Effect effect) {
  effect.guard = engine.both(effect.guard, engine.store.path);
  if (effect.guard == Condition::Never) return;
  for (const Condition fact : engine.running->facts) effect.guard = engine.both(effect.guard, fact);
  std::vector<Effect>& pending = engine.running->pending;
  for (Effect& known : pending) {
    if (known.kind != effect.kind || known.event.where != effect.event.where ||
        (effect.subject != nullptr && !same(known.subject, effect.subject)))
      continue;
    known.guard = engine.either(known.guard, effect.guard);
    return;
  }
  if (pending.size() < max_pending) return pending.push_back(effect);
  const Effect lost{effect.subject != nullptr ? Effect::Kind::Escape : effect.kind,
                    effect.subject,
                    {Event::Kind::Limit, effect.event.where, "conditional stores"}};
  if (engine.domain.wants(lost)) record(engine, lost);
}

Reach reach_of(Engine& engine, Value value) {
  Reach reach = value->reach;
  if (!reach.cells) return reach;
  if (value->is(Kind::Reference)) return reach_of(engine, load(engine, value));
  const auto add = [&](Value held, Condition) {
    reach.add(held->reach);
    return held->reach.cells;
  };
  Traversal(engine, add).run(value, false);
  return reach;
}

Reach reach_of(Engine& engine, const Call& call) {
  Reach reach;
  for (const Passed& passed : call.arguments) reach.add(reach_of(engine, passed.value));
  return reach;
}

Possibility possibility_of(Engine& engine, Condition condition,
                           std::optional<support::Location> proved) {
  support::ShortList<Condition, 64> facts;
  for (const Activation* one = engine.running; one != nullptr; one = one->caller) {
    for (const Condition fact : one->facts) facts.push_back(engine.concretise(fact));
  }
  condition = engine.concretise(engine.both(condition, engine.store.context()));
  if (is_feasible(engine.values, condition, facts, false, max_contradictions_of_path) == false)
    return Possibility::No;
  if (!proved) return Possibility::Yes;
  bool resolves = true;
  Substitution resolved(engine.values, 0, [&](Value value) {
    if (!resolves) return value;
    if (is_unset_field(value)) return engine.values.none();
    const auto is_constant = [](const Entry& entry) { return entry.value->is_constant(); };
    const auto is_flag = [](const Entry& entry) {
      return entry.value->is_constant() && entry.value->type == Name::Bool;
    };
    // A launcher may pass each argument through a function.
    // Two predicates of one value may exclude each other.
    const bool is_predicate = value->entries.size() == 2 && value->atom != Condition::Always;
    const bool is_foldable =
        value->is(Kind::Deferred) && value->entries.size() > 1 &&
        (is_predicate || std::ranges::all_of(value->entries.subspan(1), is_constant) ||
         std::ranges::any_of(value->entries, is_flag));
    if (!value->is(Kind::Global) && !is_foldable) return value;
    // It runs apart, so that nothing else changes.
    Activation apart{value->frame, nullptr, engine.running};
    engine.running = &apart;
    engine.store.begin_call(false);
    const std::size_t limit = std::exchange(engine.limit, engine.steps + steps_for_constant);
    const Value known = is_foldable ? force(engine, value) : value_of_global(engine, value);
    engine.limit = limit;
    engine.store.end_call();
    engine.running = apart.caller;
    return known != nullptr && (known->is_constant() || (is_predicate && known->type == Name::Bool))
               ? known
               : value;
  });
  condition = resolved(condition);
  resolves = false;  // the checks need only the constants that the condition has
  for (Condition& fact : facts) fact = resolved(fact);
  const bool is_hard = std::ranges::count(engine.unproved, *proved) > 0;
  const std::optional<bool> is_met =
      is_feasible(engine.values, condition, facts, true,
                  is_hard ? max_contradictions_of_path : max_contradictions_of_proof);
  if (!is_met && !is_hard) engine.unproved.push_back(*proved);
  return is_met == true ? Possibility::Yes : Possibility::NotWithConstants;
}

void report(Engine& engine, Effect effect) {
  if (!engine.domain.wants(effect)) return;
  if (effect.kind == Effect::Kind::Write) {
    effect.guard = engine.both(effect.guard, if_not_copied(engine, effect.subject));
    effect.subject = doubted(engine.values, effect.subject, certainty_of(engine, effect.subject));
  }
  Effect here = effect;
  here.guard = engine.both(effect.guard, engine.store.path);
  if (here.guard == Condition::Never) return;
  const Possibility possibility = possibility_of(
      engine, here.guard,
      effect.kind == Effect::Kind::Write ? std::optional(effect.event.where) : std::nullopt);
  if (possibility == Possibility::Yes) record(engine, here);
  if (possibility == Possibility::NotWithConstants)
    record(engine,
           {Effect::Kind::Escape,
            effect.subject,
            {Event::Kind::UnknownCode, effect.event.where, "a store that constants rule out"}});
  if (engine.running != nullptr && engine.domain.wants(effect)) keep_pending(engine, effect);
}

void report_all(Engine& engine, Effect::Kind kind, Value value, const Event& event,
                bool (*passes)(Value)) {
  const auto tell = [&](Value held, Condition guard) {
    if (engine.values.keeps_numbers && kind != Effect::Kind::Write && held->is(Form::Tensor) &&
        !held->access.is_argument)
      engine.domain.observe(held);
    if (held->is(Kind::Memory) && held->access.is_argument && (passes == nullptr || passes(held)))
      report(engine, {kind, held, event, guard});
    return held->reach.cells || held->reach.memory() != 0;
  };
  Traversal(engine, tell).run(value, true);
}

void report_use(Engine& engine, Effect::Kind kind, Value value, const Event& event) {
  if (!engine.domain.wants({.kind = kind, .event = event})) return;
  const Value held = load(engine, value);
  if (!held->is(Kind::Choice)) return report(engine, {kind, held, event});
  for (const Entry& one : held->is_open ? Entries() : held->entries)
    report(engine, {kind, one.value, event, one.guard()});
}

void escape(Engine& engine, Value value, const Event& event, Effect::Kind kind) {
  if (value->is_scalar) return;
  report_all(engine, kind, value, event);
  std::vector<Value> found;
  const auto collect = [&](Value held, Condition) {
    if (held->is(Kind::Closure) || held->is(Kind::Address)) found.push_back(held);
    return held->reach.cells || held->reach.closures;
  };
  Traversal(engine, collect).run(value, false);
  invalidate(engine, value);
  for (const Value held : found) {
    if (held->is(Kind::Closure)) may_call(engine, held, {.where = event.where});
    if (held != value) invalidate(engine, held);
  }
}

void invalidate(Engine& engine, Value value) {
  if (!value->reach.cells) return;
  engine.each_case(value, [&](Value one) {
    if (!one->is(Kind::Address) && !one->is(Kind::Reference)) return one;
    const Value place = one->is(Kind::Address) ? container_place(engine, one) : one;
    make_object(engine, place);
    const Value old = load(engine, place);
    // Code that is given a tensor hardly ever changes its sizes.
    if (any_case(old, [](Value held) { return held->is(Form::Tensor); })) return one;
    if (old->size > max_size_blurred_on_one_path && place->is(Kind::Reference)) {
      const Condition path = std::exchange(engine.store.path, Condition::Always);
      engine.store.write(place->cell(), blurred(engine.values, engine.store.read(place->cell())));
      engine.store.path = path;
      if (!any_case(old, [](Value held) { return held->is(Shape::List); })) return one;
    }
    if (old->is_scalar && old->type == Name::Bool) {  // two tests of a flag must still agree
      store(engine, place, engine.values.symbol(Name::Bool), {});
      return one;
    }
    const Value fresh = engine.values.map(old, [&](Value held) {
      const Entry made_by{class_key, held};
      if (held->is(Kind::Deferred))
        return engine.values.aggregate(Shape::Object, {&made_by, 1}, true);
      if (engine.values.keeps_numbers && held->is(Shape::Object))
        return with_only_tensors(engine.values, held);
      const Entry added{rest_key, engine.values.unknown()};
      if (held->is(Shape::Dict) && held->entries.empty())
        return engine.values.aggregate(Shape::Dict, {&added, 1}, true);
      if (!held->is(Shape::List) || held->is_open) return blurred(engine.values, held);
      return engine.values.list_of(blurred(engine.values, any_element(engine.values, held)));
    });
    if (!same(fresh, old)) store(engine, place, fresh, {});
    return one;
  });
}

}  // namespace schemacheck::analysis
