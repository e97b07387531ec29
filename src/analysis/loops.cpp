#include <algorithm>
#include <bit>

#include "analysis/aggregates.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr int max_passes = 7;
constexpr int max_dimensions = 5;
constexpr std::size_t max_unrolled_passes = 32;
constexpr std::size_t max_unrolled_steps = 2048;

/// Tells whether what a pass leaves is already among what the pass started from.
class Coverage {
 public:
  /// The cells from `first_cell` on were made in the loop, so each pass makes others like them.
  Coverage(Engine& engine, CellId first_cell) : engine_(engine), first_cell_(first_cell) {}

  /// Unless `is_blurred`, the conditions of the old value's cases count too.
  bool covers(Value old, Value fresh, bool is_blurred, int depth = 0) {
    if (same(old, fresh) || fresh->is(Kind::Undefined)) return true;
    if (fresh->is(Kind::Choice)) {
      return std::ranges::all_of(fresh->entries, [&](const Entry& one) {
        return covers(old, one.value, is_blurred, depth);
      });
    }
    if (old->is(Kind::Choice))
      return (is_blurred || std::ranges::all_of(old->entries,
                                                [](const Entry& one) {
                                                  return one.guard() == Condition::Always;
                                                })) &&
             any_case(old, [&](Value one) { return covers(one, fresh, true, depth); });
    if (fresh->is_scalar)
      return old->is(Kind::Unknown) &&
             (old->type == Name::Empty || old->type == fresh->type || !engine_.is_python());

    if (old->kind != fresh->kind || old->detail != fresh->detail || old->access != fresh->access ||
        old->node != fresh->node || depth == max_depth)
      return false;
    const auto is_covered = [&](Value one, Value other) {
      return other == nullptr ||
             (one != nullptr ? covers(one, other, is_blurred, depth + 1) : other->is_scalar);
    };
    if (old->number != fresh->number) {
      const bool is_new_tensor = old->is(Kind::Memory) && !old->access.is_argument;
      const bool are_new =
          old->is(Kind::Address) && std::min(old->cell(), fresh->cell()) >= first_cell_;
      if (!is_new_tensor &&
          !(are_new && is_covered(contents(engine_, old), contents(engine_, fresh))))
        return false;
    }
    if (!old->is(Kind::Aggregate) || !old->is_open) {
      return !fresh->is_open && std::ranges::equal(old->entries, fresh->entries, is_covered,
                                                   &Entry::value, &Entry::value);
    }
    const Value rest = old->find(rest_key);
    return std::ranges::all_of(fresh->entries, [&](const Entry& entry) {
      const Value known = old->find(entry.key);
      return is_covered(known != nullptr ? known : rest, entry.value);
    });
  }

 private:
  static constexpr int max_depth = 8;

  Engine& engine_;
  CellId first_cell_;
};

bool has_own_tensor(Value value) {
  return any_case(value, [](Value one) {
    return one->is_sequence() ? std::ranges::any_of(one->entries, has_own_tensor, &Entry::value)
                              : one->is(Form::Tensor) && !one->access.is_argument;
  });
}

/// Whether a variable has gone from the memory of some arguments to that of others, or holds it
/// only under conditions. Widening forgets in which pass it holds which. A container may gain
/// memory.
bool has_moved(Value old, Value fresh) {
  if (same(old, fresh) || (old->reach.memory() | fresh->reach.memory()) == 0) return false;
  if (old->is(Shape::Object) && fresh->is(Shape::Object)) {
    return std::ranges::any_of(fresh->entries, [&](const Entry& field) {
      const Value before = old->find(field.key);
      return before != nullptr && has_moved(before, field.value);
    });
  }
  if (old->reach.memory() == 0 && any_case(fresh, std::mem_fn(&Term::is_sequence)))
    return std::popcount(fresh->reach.memory()) > 1;
  return old->reach.memory() != fresh->reach.memory() || std::popcount(fresh->reach.memory()) > 1 ||
         (fresh->reach.sure & ~old->reach.sure) != 0 || has_own_tensor(fresh);
}

/// `fresh`, with doubt on each part that has moved.
Value doubted_if_moved(Values& values, Value old, Value fresh) {
  if (!has_moved(old, fresh)) return fresh;
  if (!old->is(Shape::Object) || !fresh->is(Shape::Object)) return doubted(values, fresh);
  EntryList fields(fresh->entries.begin(), fresh->entries.end());
  for (Entry& one : fields) {
    if (const Value before = old->find(one.key))
      one.value = doubted_if_moved(values, before, one.value);
  }
  return values.with_entries(fresh, fields);
}

/// A value that stands for both, and keeps only what they agree on.
Value widened(Values& values, Value old, Value fresh) {
  if (same(old, fresh)) return old;
  if (!fresh->is(Shape::Object) && has_moved(old, fresh)) {
    old = doubted(values, old);
    fresh = doubted(values, fresh);
  }
  if (old->is_sequence() && fresh->is_sequence() &&
      (old->entries.size() != fresh->entries.size() || old->is_open != fresh->is_open)) {
    const Value any = values.either(any_element(values, old), any_element(values, fresh));
    const Entry rest{rest_key, blurred(values, any)};
    return values.aggregate(old->as<Shape>(), {&rest, 1}, true);
  }
  if (old->is(Shape::Dict) && fresh->is(Shape::Dict))
    return with_part(values, fresh, {subscript_key, values.unknown()}, any_element(values, old));
  if (!old->is(Shape::Object) || !fresh->is(Shape::Object))
    return blurred(values, values.either(old, fresh));
  EntryList fields(fresh->entries.begin(), fresh->entries.end());
  for (Entry& one : fields) {
    const Value before = old->find(one.key);
    one.value = widened(values, before != nullptr ? before : values.unknown(), one.value);
  }
  return values.with_entries(fresh, fields);
}

/// Forgets the scalars that the loop assigns, which mostly saves a second pass.
void forget(Engine& engine, ir::Nodes assigned) {
  for (const ir::Node* variable : assigned) {
    const CellId cell = engine.cell_of(variable->number);
    const Value old = engine.store.read(cell);
    if (old->is_scalar || old->is(Kind::Undefined))
      engine.store.write(cell, engine.values.unknown(old->type));
  }
}

/// Passes with known values tell more, and only an outermost loop can afford them.
bool can_unroll(Engine& engine, const ir::Node& loop, std::size_t passes) {
  const std::size_t steps = passes * static_cast<std::size_t>(loop.number);
  // Widening would take as many passes.
  if (passes <= 2 && engine.steps + steps < engine.limit) return true;
  return passes <= max_unrolled_passes &&
         steps <= (engine.values.keeps_numbers || engine.is_python() ? max_unrolled_steps
                                                                     : max_unrolled_steps / 4) &&
         engine.open_loops <= 1 && engine.steps + steps < engine.limit;
}

/// Runs `rest` on the paths that meet the condition.
template <typename Rest>
void inside_loop(Engine& engine, Condition condition, const Rest& rest) {
  ++engine.open_loops;
  engine.only_if(condition, rest);
  --engine.open_loops;
}

/// Runs a loop whose number of passes is not known. What it moves is then in doubt on every path,
/// also on one that leaves early or runs no pass, since no input may take that path.
template <typename Loop>
void doubt_moves(Engine& engine, const Loop& loop) {
  const Condition entered = engine.store.path;
  const Store::Contents changes = engine.store.watch(loop);
  const Condition after = std::exchange(engine.store.path, entered);
  for (const auto [cell, before] : changes) {
    if (before->reach.memory() == 0) continue;
    const Value fresh = engine.store.read(cell);
    engine.store.write(
        cell,
        doubted_if_moved(engine.values, engine.values.restrict(before, entered, true), fresh));
  }
  engine.store.path = after;
}

template <typename Rest>
void inside_open_loop(Engine& engine, Condition condition, const Rest& rest) {
  // A kernel's stores come after its main loop, so that leaves steps once no read can be proven.
  const std::size_t limit = engine.limit;
  if (engine.open_loops == 0 &&
      !engine.domain.matters({.pointers = engine.running->step.reach.pointers}))
    engine.limit -= (limit - std::min(limit, engine.steps)) / 4096 * 1024;
  if (condition != Condition::Never)
    doubt_moves(engine, [&] { inside_loop(engine, condition, rest); });
  engine.limit = limit;
}

/// Runs each pass of a loop over dimensions on the paths that reach it. `pass` takes its number and
/// gives the condition for the next. Inputs that would need more are left out.
void unroll(Engine& engine, Condition goes_on, const std::function<Condition(int)>& pass,
            int done = 0) {
  engine.only_if(goes_on, [&] {
    done == max_dimensions ? raise(engine, Condition::Always)
                           : unroll(engine, pass(done), pass, done + 1);
  });
}

bool can_unroll_dimensions(Engine& engine, const ir::Node& loop) {
  if (!engine.values.keeps_numbers || !can_unroll(engine, loop, max_dimensions)) return false;
  engine.steps += max_dimensions * static_cast<std::size_t>(loop.number);
  return true;
}

Condition has_elements(Values& values, Value items) {
  if (items->is(Operator::Range))
    return truth(values, apply(values, Operator::Less, (*items)[0], (*items)[1]));
  if (items->is(Kind::Aggregate) && !items->is_open) return truth(values, items);
  return items->is_sequence() && items->find(0) != nullptr ? Condition::Always : values.arbitrary();
}

}  // namespace

/// Each pass runs on the paths that the one before has left, as if the loop were unrolled.
void iterate(Engine& engine, support::Location where, std::size_t size,
             const std::function<Condition()>& pass) {
  Values& values = engine.values;
  Store& store = engine.store;
  Coverage coverage(engine, store.next_cell());
  support::ShortList<CellId, 8> blurred_cells;
  Condition finished = Condition::Never;
  for (int count = 1; engine.is_reachable(); ++count) {
    Condition again = Condition::Never;
    Store::Contents changes = store.watch([&] { again = pass(); });
    if (!values.conditions.overlap(store.path, again)) break;
    Store::Contents unstable;

    for (const auto [cell, before] : changes) {
      const Value old = values.restrict(before, store.path, true);
      const Value fresh = values.restrict(store.read(cell), store.path, true);
      const Value next = doubted_if_moved(values, old, fresh);
      if (!coverage.covers(old, next, std::ranges::count(blurred_cells, cell) > 0)) {
        unstable.push_back({cell, widened(values, old, fresh)});
      } else if (next != fresh) {
        store.write(cell, next);
      }
    }
    const bool is_last = unstable.empty() || count == max_passes || !engine.spend(size);
    if (!is_last) {
      finished = engine.either(finished, engine.both(store.path, !again));
      store.path = engine.both(store.path, again);
    }
    for (const auto [cell, value] : unstable) {
      if (is_last)
        report_all(engine, Effect::Kind::Escape, value,
                   {Event::Kind::Limit, where, "passes of a loop"});
      store.write(cell, value);
      blurred_cells.push_back(cell);
    }
    if (is_last && again == Condition::Always) store.path = Condition::Never;
    if (is_last) break;
  }
  store.path = engine.either(store.path, finished);
}

void run_loop(Engine& engine, const ir::Node& node) {
  const auto holds = [&] {
    return decide(engine, evaluate(engine, node.operand()), node.operand().where);
  };
  const auto pass = [&] {
    locate(engine, *node.operands[1]);
    locate(engine, *node.operands[2]);
    return holds();
  };
  // Macros wrap their statements in `do { } while (0)`.
  const ir::Node& condition = node.operand();
  if (node.as<ir::Testing>() == ir::Testing::After && condition.op == ir::Op::Constant &&
      holds() == Condition::Never)
    return void(pass());
  Condition goes_on = node.as<ir::Testing>() == ir::Testing::Before ? holds() : Condition::Always;
  ++engine.open_loops;
  // Only a `break` ends an endless loop, and the first passes may well know when.
  const auto is_certain = [&](std::size_t passes) {
    return condition.op == ir::Op::Constant && passes <= 3 && can_unroll(engine, node, 1);
  };
  const auto first_passes = [&] {
    for (std::size_t passes = 1;
         goes_on == Condition::Always && passes <= 8 && engine.is_reachable() &&
         (can_unroll(engine, node, 8) || is_certain(passes));
         ++passes) {
      engine.steps += static_cast<std::size_t>(node.number);
      goes_on = pass();
    }
  };
  // An outer loop may have forgotten what the `break` tests.
  condition.op == ir::Op::Constant&& engine.open_loops > 1 ? doubt_moves(engine, first_passes)
                                                           : first_passes();
  const Value bound = engine.values.test_of(engine.values.conditions.decision(goes_on).atom);
  if (bound != nullptr && counts_dimensions(bound) && can_unroll_dimensions(engine, node))
    unroll(engine, std::exchange(goes_on, Condition::Never), [&](int) { return pass(); });
  --engine.open_loops;
  inside_open_loop(engine, goes_on, [&] {
    forget(engine, node.operands.subspan(3));
    iterate(engine, node.where, static_cast<std::size_t>(node.number), pass);
  });
}

void run_each(Engine& engine, const ir::Node& node) {
  Values& values = engine.values;
  const Value place = container_place(engine, locate(engine, *node.operands[1]));
  const Value items = load(engine, place);
  const auto pass = [&](Value element) {
    engine.store.declare(engine.cell_of(node.operand().number), element);
    locate(engine, *node.operands[2]);
  };
  const auto at = [&](Value position) {
    return values.map(place, [&](Value one) {
      return part_place(engine, one, {subscript_key, position});
    });
  };
  // A C++ loop may assign to the numbers of a list.
  const bool has_places = !engine.is_python() && place->is(Kind::Reference) && items->is_scalar &&
                          items->type == Name::List;
  const auto any = [&] {
    if (has_places || (items->is_sequence() && !engine.is_python()))
      return at(values.unknown(Name::Int));
    return values.map(items, [&](Value one) {
      if (one->is(Shape::Dict) && engine.is_python()) return values.unknown();  // a key
      if (one->is(Kind::Memory))
        return subscript(engine, one, {{values.unknown(Name::Int)}}, node.where);
      const bool is_listed = one->is_scalar || one->is_sequence();
      return is_listed ? any_element(values, one)
                       : doubted(values, one->is(Kind::Aggregate) ? any_element(values, one) : one);
    });
  };
  if (items->is_scalar && items->type == Name::List && !items->is_opaque() &&
      (!items->is(Operator::Range) || counts_dimensions(items)) &&
      can_unroll_dimensions(engine, node)) {
    const auto has = [&](int position) {
      return truth(values, apply(values, Operator::Less, values.integer(position),
                                 apply(values, Operator::Length, items)));
    };
    return inside_loop(engine, Condition::Always, [&] {
      unroll(engine, has(0), [&](int done) {
        const Value position = values.integer(done);
        return pass(has_places ? at(position) : item_of(values, items, position)), has(done + 1);
      });
    });
  }
  if (items->is_sequence() && !items->is_open && can_unroll(engine, node, items->entries.size())) {
    engine.steps += items->entries.size() * static_cast<std::size_t>(node.number);
    return inside_loop(engine, Condition::Always, [&] {
      for (const Entry& entry : items->entries) pass(at(values.integer(entry.key)));
    });
  }
  inside_open_loop(engine, has_elements(values, items), [&] {
    forget(engine, node.operands.subspan(3));
    std::int64_t done = 0;
    iterate(engine, node.where, static_cast<std::size_t>(node.number), [&] {
      pass(any());
      if (!items->is(Operator::Range)) return values.arbitrary();
      const Value next = apply(values, Operator::Add, (*items)[0], values.integer(++done));
      const Condition again = truth(values, apply(values, Operator::Less, next, (*items)[1]));
      return again != Condition::Always ? again : values.arbitrary();
    });
  });
}

}  // namespace schemacheck::analysis
