#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/match.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_calls_deep = 48;
constexpr std::size_t max_recursion = 3;
constexpr std::size_t steps_for_checks = 1000;
constexpr std::size_t max_facts_of_summary = 128;
constexpr std::size_t max_definitions_of_summary = 8;
constexpr std::size_t max_summaries_tried = 8;
/// A smaller function runs on its real arguments, which is quicker than to summarise it.
constexpr std::size_t least_summarised_size = 48;
/// A quicker run is repeated, which costs no more than to match its inputs.
constexpr std::size_t least_remembered_steps = 48;

bool fits(Engine& engine, const Summary& summary, const Invocation& invocation, Match& match) {
  Store& store = engine.store;
  const auto accepts_argument = [&](Value input, Value given) {
    return match.accepts(input, given);
  };
  const auto accepts_cell = [&](const Store::Content& input) {
    const std::optional<CellId> cell = match.cell_for(input.cell);
    return cell &&
           match.accepts(input.value, engine.values.restrict(store.read(*cell), store.path, true));
  };
  engine.steps += invocation.arguments.size() + summary.footprint.inputs.size();
  return summary.is_in_try == (engine.open_tries > 0) &&
         match.accepts(summary.frame, invocation.frame) &&
         std::ranges::equal(summary.arguments, invocation.arguments, accepts_argument) &&
         (summary.reusable == Condition::Always ||
          !engine.values.conditions.overlap(engine.both(store.context(), store.path),
                                            !summary.reusable)) &&
         std::ranges::all_of(summary.footprint.inputs, accepts_cell);
}

/// Where a value may be the result of another call too: nowhere if it holds an object that the call
/// has made, and beside the `context` if it holds a new tensor.
Condition reusable(Engine& engine, Value value, CellId first_new, Condition context) {
  if (value->is(Kind::Closure))
    return value->frame->first_cell >= first_new ? Condition::Never : Condition::Always;
  if (!value->reach.cells && !value->reach.closures) return Condition::Always;
  if (value->kind != Kind::Aggregate && value->kind < Kind::Partial)
    return value->cell() < first_new ? Condition::Always
           : value->is(Kind::Memory) ? !context
                                     : Condition::Never;
  Condition all = Condition::Always;
  for (const Entry& entry : value->entries)
    all = engine.both(all, reusable(engine, entry.value, first_new, context));
  return all;
}

void declare_parameters(Engine& engine, const ir::Routine& routine,
                        std::span<const Value> arguments) {
  const auto each_parameter = [&](const auto& visit) {
    auto argument = arguments.begin();
    for (const auto* some :
         {&routine.parameters, &routine.template_parameters, &routine.class_parameters}) {
      for (const ir::Parameter& parameter : *some) visit(parameter, *argument++);
    }
  };
  each_parameter([&](const ir::Parameter& parameter, Value given) {
    const Value value = given != nullptr ? given : engine.values.unknown();
    engine.store.declare(engine.cell_of(parameter.slot), value);
  });
  each_parameter([&](const ir::Parameter& parameter, Value given) {
    if (given != nullptr) return;
    const Value value =
        convert(engine, evaluate(engine, *parameter.default_value), parameter.conversion, {});
    engine.store.declare(engine.cell_of(parameter.slot), value);
  });
}

/// Notes on each tensor that it was returned here.
Value returned(Values& values, const Exit& exit) {
  if (exit.value->reach.tensors == 0) return exit.value;
  return map_memory(values, exit.value, [&](Value memory) {
    Term term = *memory;
    term.origin = values.keep(Event{Event::Kind::Returned, exit.where()});
    return memory->is(Form::Tensor) ? values.make(term, term.entries) : memory;
  });
}

Summary summarise(Engine& engine, Invocation& invocation, const CallStep& step, bool is_general) {
  Values& values = engine.values;
  const ir::Routine& routine = *invocation.routine;
  const CellId first_new = engine.store.next_cell();
  Summary summary{.routine = &routine,
                  .frame = invocation.frame,
                  .arguments = std::move(invocation.arguments),
                  .first_symbol = values.next_symbol(),
                  .is_in_try = engine.open_tries > 0,
                  .is_general = is_general};
  for (Value& argument : summary.arguments) {
    if (argument == nullptr || !argument->is_scalar) continue;
    if (is_general) argument = values.parameter(argument);
    if (argument->is(Kind::Unknown)) argument = values.symbol(argument->type);
  }
  engine.store.begin_call(is_general);
  const Condition context = engine.store.context();
  const Frame* frame = invocation.frame;
  if (frame == nullptr) {
    frame = values.keep(
        Frame{invocation.body,
              engine.store.allocate(invocation.body->is_mentioned.size(), values.undefined())});
  }
  Activation activation{frame, &routine, engine.running, step};
  activation.depth = engine.running->depth + 1;
  activation.is_statement = invocation.is_statement;
  activation.labels.assign(routine.label_count, Condition::Never);
  engine.running = &activation;
  declare_parameters(engine, routine, summary.arguments);
  locate(engine, *routine.code);
  engine.running = activation.caller;

  if (engine.is_reachable())
    activation.exits.push_back(
        {engine.store.path, invocation.body->is_python() ? values.none() : values.unknown()});
  Cases results(values);
  for (const Exit& exit : activation.exits)
    results.add(exit.condition, invocation.frame == nullptr ? returned(values, exit) : exit.value);
  if (invocation.exits != nullptr)
    invocation.exits->assign(activation.exits.begin(), activation.exits.end());
  summary.result = results.result();
  if (engine.open_tries > 0)
    summary.returns = engine.either(activation.returned, engine.store.path);
  if (engine.open_tries == 0 && !activation.exits.empty()) summary.returns = Condition::Always;
  // What only the routine sees, such as an error code, tells its caller nothing.
  Projection project(values, summary.first_symbol);
  Condition unexported = Condition::Always;
  for (const Condition fact : activation.facts) {
    if (summary.facts.size() == max_facts_of_summary) break;
    const Condition exported = is_general ? project(fact) : fact;
    if (exported != Condition::Always) summary.facts.push_back(exported);
    if (exported != fact && invocation.frame != nullptr) unexported = engine.both(unexported, fact);
  }
  for (Effect& effect : activation.pending) effect.guard = project(effect.guard);
  summary.footprint = engine.store.end_call();
  // What it leaves on a path that raises reaches only a handler.
  if (engine.open_tries == 0 && activation.exits.size() == 1) {
    for (Store::Content& output : summary.footprint.outputs)
      output.value = values.restrict(output.value, activation.exits[0].condition, true);
  }
  if (is_general) {
    summary.result = project(summary.result);
    for (auto& [cell, value] : summary.footprint.outputs) {
      // A closure must not seem to leave a variable's memory in place by raising.
      if (value->is(Kind::Choice) && value->reach.memory() != 0)
        value = values.select(unexported, value, values.undefined());
      value = project(value);
    }
  }
  summary.pending = std::move(activation.pending);
  summary.reusable = reusable(engine, summary.result, first_new, context);
  for (const Store::Content& output : summary.footprint.outputs)
    summary.reusable =
        engine.both(summary.reusable, reusable(engine, output.value, first_new, context));
  return summary;
}

/// `match` is null for the call that made the summary. A summary's guards are too wide to prove a
/// write, so for another it gives null if one has become possible, and the routine must run again.
Value apply_summary(Engine& engine, const Summary& summary, const CallStep& step,
                    const Match* match) {
  Values& values = engine.values;
  Substitution instantiate(
      values,
      match != nullptr     ? match->first_replaced()
      : summary.is_general ? summary.first_symbol
                           : UINT32_MAX,
      [&](Value value) {
        if (match != nullptr) return match->replacement(value);
        return value->is(Kind::Parameter) ? value->actual : value;
      },
      max_definitions_of_summary, match != nullptr && match->moves_cells());
  const auto may_write = [&](const Effect& effect) {
    return effect.kind == Effect::Kind::Write && engine.domain.wants(effect) &&
           possibility_of(engine, engine.both(instantiate(effect.guard), engine.store.path),
                          effect.event.where) == Possibility::Yes;
  };
  if (match != nullptr && std::ranges::any_of(summary.pending, may_write)) return nullptr;
  for (const Effect& effect : summary.pending) {
    if (!engine.domain.wants(effect)) continue;
    const CallStep* calls = values.keep(CallStep{step.event, step.reach, effect.calls});
    const Effect here{effect.kind, effect.subject, effect.event, instantiate(effect.guard), calls};
    match != nullptr ? report(engine, here) : keep_pending(engine, here);
  }
  may_raise(engine);
  for (const auto [cell, value] : summary.footprint.outputs)
    engine.store.write(match != nullptr ? match->moved(cell) : cell, instantiate(value));
  for (const Condition fact : summary.facts) raise(engine, !instantiate(fact));
  raise(engine, !instantiate(summary.returns));
  return instantiate(summary.result);
}

std::size_t times_running(const Engine& engine, const Invocation& invocation) {
  std::size_t count = 0;
  for (const Activation* one = engine.running; one != nullptr; one = one->caller) {
    // A lambda's variables are in its function's frame, which has room for one call of it.
    if (one->routine == invocation.routine)
      count += one->frame == invocation.frame ? max_recursion : 1;
  }
  return count;
}

/// The share of the steps that a call leaves for the rest of its caller, whatever lies below it.
std::size_t eighths_left(Engine& engine, const Reach& given, bool is_closure) {
  const Domain& domain = engine.domain;
  const std::uint64_t held = engine.running->step.reach.pointers;
  // The caller's other pointers may be the ones that are written.
  if (domain.matters({.sure = held & ~given.memory()}) && !domain.matters({})) {
    if (given.pointers != 0) return 4;
    // A callback in a loop mostly visits the elements of a tile, and no read is left to prove.
    if (given.closures && engine.open_loops > 0 && !domain.matters({.pointers = held})) return 7;
  }
  return !is_closure && engine.running->depth > 0 ? 1 : 0;
}

Value give_up(Engine& engine, const Invocation& invocation, const Call& call,
              std::string_view limit) {
  const Event event{Event::Kind::Limit, call.where, limit};
  report(engine, {.kind = Effect::Kind::Untraceable});
  const auto lose = [&](Value value) {
    report_all(engine, Effect::Kind::Escape, value, event);
    invalidate(engine, value);
    if (reach_of(engine, value).closures) engine.values.dropped.closures = true;
  };
  for (const Value argument : invocation.arguments) {
    if (argument != nullptr) lose(argument);
  }
  // A closure may reach any variable of its function.
  if (invocation.frame != nullptr && engine.values.keeps_numbers)
    engine.values.dropped.closures = true;
  for (CellId slot = 0; invocation.frame != nullptr && slot < invocation.body->is_mentioned.size();
       ++slot)
    report_all(engine, Effect::Kind::Escape, engine.store.read(invocation.frame->first_cell + slot),
               event);
  return engine.values.unknown();
}

}  // namespace

Value invoke(Engine& engine, Invocation invocation, const Call& call) {
  const ir::Routine& routine = *invocation.routine;
  const bool is_closure = invocation.frame != nullptr;
  CallStep step{call.event(Event::Kind::Passed)};
  for (const Value argument : invocation.arguments) {
    if (argument != nullptr) step.reach.add(reach_of(engine, argument));
  }
  const std::size_t recursion = times_running(engine, invocation);
  const std::uint64_t key =
      support::mixed(support::mixed(0, support::number_of(&routine)), step.reach.memory());
  const Summary* const* latest = engine.latest_summaries.find(key);
  const bool is_general =
      recursion == 0 && invocation.exits == nullptr && !engine.values.keeps_numbers &&
      (invocation.body->routines.size() > 1 || routine.size >= least_summarised_size);
  const Summary* known = latest != nullptr && invocation.exits == nullptr ? *latest : nullptr;
  for (std::size_t tried = 0; known != nullptr && tried < max_summaries_tried;
       ++tried, known = known->earlier) {
    Match match(engine.values, known->first_symbol);
    if (known->routine != &routine || known->recursion > recursion ||
        !fits(engine, *known, invocation, match))
      continue;
    if (const Value result = apply_summary(engine, *known, step, &match)) return result;
    break;
  }

  if (recursion >= max_recursion) return give_up(engine, invocation, call, "recursion");
  if (engine.running->depth == max_calls_deep)
    return give_up(engine, invocation, call, "nested calls");
  const std::size_t steps_before = engine.steps;
  if (!engine.spend(routine.size + 1)) return give_up(engine, invocation, call, "steps");
  const std::size_t limit = engine.limit;
  engine.limit -= (limit - std::min(limit, engine.steps)) / 8192 * 1024 *
                  eighths_left(engine, step.reach, is_closure);
  // Below a call that gives nothing back, only checks are of use, and those come first.
  const auto is_assignable = [&](Value argument) {
    return argument != nullptr &&
           (argument->reach.closures ||
            (argument->is(Kind::Reference) && load(engine, argument)->is(Kind::None)));
  };
  const bool only_checks = engine.values.keeps_numbers && call.is_statement && !is_closure &&
                           std::ranges::none_of(invocation.arguments, is_assignable);
  const bool had_dropped = engine.values.dropped.closures;
  if (only_checks) engine.limit = std::min(engine.limit, engine.steps + steps_for_checks);
  invocation.is_statement = call.is_statement;
  Summary summary = summarise(engine, invocation, step, is_general);
  engine.limit = limit;
  if (only_checks) engine.values.dropped.closures = had_dropped;
  if (summary.reusable == Condition::Never || invocation.exits != nullptr ||
      engine.values.keeps_numbers ||
      (!is_general && engine.steps < steps_before + least_remembered_steps))
    return apply_summary(engine, summary, step, nullptr);
  Summary& kept = engine.summaries.emplace_back(std::move(summary));
  kept.recursion = recursion;
  kept.earlier = std::exchange(engine.latest_summaries.add(key), &kept);
  return apply_summary(engine, kept, step, nullptr);
}

}  // namespace schemacheck::analysis
