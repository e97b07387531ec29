#include <utility>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_facts = 512;

/// A variable lets an unknown value be tested twice, so it gives the value an identity.
Value named(Values& values, Value value) {
  return value->is(Kind::Unknown) ? values.symbol(value->type) : value;
}

/// An optional that holds a tensor is kept as the tensor, so what is assigned to `*x` or to
/// `x.value()` goes into `x`.
Value optional_behind(Engine& engine, const ir::Node& target) {
  const bool is_value = target.op == Op::Call && target.operands.size() == 1 &&
                        target.operand().op == Op::Method && target.operand().name == "value";
  if (target.op != Op::Dereference && !is_value) return nullptr;
  const ir::Node& holder = is_value ? target.operand().operand() : target.operand();
  const Value place = holder.op == Op::Local ? locate(engine, holder) : nullptr;
  const auto is_tensor = [](Value one) { return one->is(Form::Tensor); };
  return place != nullptr && any_case(load(engine, place), is_tensor) ? place : nullptr;
}

Value target_place(Engine& engine, const ir::Node& target) {
  if (const Value optional = engine.is_python() ? nullptr : optional_behind(engine, target))
    return optional;
  if (!engine.is_python() || (target.op != Op::Index && target.op != Op::Field))
    return locate(engine, target);
  const Value object = evaluate(engine, target.operand());
  if (target.op == Op::Field) {
    const Entry step{key_of(engine.values.name(target.name)), engine.values.none()};
    return engine.values.map(object, [&](Value one) {
      if (one->is(Kind::Address)) return part_place(engine, container_place(engine, one), step);
      return one->is(Kind::Memory) ? view_of(engine, one, one, Certainty::Doubtful) : one;
    });
  }
  support::ShortList<Value, 4> subscripts;
  for (const ir::Node* operand : target.operands.subspan(1))
    subscripts.push_back(evaluate(engine, *operand));
  return subscript(engine, object, subscripts, target.where, true);
}

/// Calls `take` with each target of an unpacking and its value.
template <typename Take>
void unpack(Engine& engine, const ir::Node& targets, Value value, const Take& take) {
  Values& values = engine.values;
  const Value items = contents(engine, value);
  const std::int64_t count = std::ssize(targets.operands);
  std::int64_t first = 0;  // the position of the first target, which after a spread is from the end
  for (std::int64_t position = 0; position < count; ++position) {
    const ir::Node& target = *targets.operands[position];
    Value at = values.integer(first + position);
    if (target.op == Op::Spread) {
      const Value end =
          position + 1 == count ? values.none() : values.integer(position + 1 - count);
      at = operation(values, Operator::Slice, Name::Empty, {at, end, values.none()});
      first = -count;
    }
    const Value item = values.map(items, [&](Value one) {
      if (one->is(Shape::Object)) return member_at(engine, one, static_cast<std::size_t>(position));
      if (!one->is(Kind::Memory)) return load(engine, item_of(values, one, at));
      return one->is(Form::Tensor) ? view_of(engine, one, values.symbol()) : doubted(values, one);
    });
    target.op == Op::Spread ? take(target.operand(), allocate(engine, item)) : take(target, item);
  }
  const bool is_shape = items->is_scalar && items->type == Name::List;
  if (is_shape && first == 0 && engine.is_python()) {
    const Value length = apply(values, Operator::Length, items);
    raise(engine, !truth(values, apply(values, Operator::Equal, length, values.integer(count))));
  }
}

/// Runs the class's own operator if the place holds an object with memory.
bool run_overload(Engine& engine, Value place, std::string_view name, Value value,
                  support::Location where) {
  if (engine.is_python() || !place->is(Kind::Reference)) return false;
  const Value old = load(engine, place);
  return old->is(Shape::Object) && matters(engine, reach_of(engine, old)) &&
         call_own_method(engine, place, {{{value}}, where, name});
}

void assign(Engine& engine, const ir::Node& target, Value value) {
  if (target.op == Op::Aggregate) {
    return unpack(engine, target, value,
                  [&](const ir::Node& part, Value item) { assign(engine, part, item); });
  }
  if (target.op == Op::Index && target.operand().op == Op::Global && engine.is_python() &&
      reach_of(engine, value).memory() == 0) {
    const Value key = contents(engine, evaluate(engine, *target.operands.back()));
    engine.stored_code[{target.where.file, target.operand().name}].push_back({key, value});
    return;
  }
  if (target.op == Op::Field && target.name == "data" && target.operand().op == Op::Local &&
      engine.is_python()) {
    if (const Value object = evaluate(engine, target.operand()); object->is(Form::Tensor))
      return void(call_method(engine, object, {{{value}}, target.where, "set_data"}));
  }
  const Value place = target_place(engine, target);
  if (run_overload(engine, place, "operator=", value, target.where)) return;
  store(engine, place, target.op == Op::Local ? named(engine.values, value) : value, target.where);
}

void declare(Engine& engine, const ir::Node& variable, Value value, ir::Storage storage) {
  if (variable.op == Op::Aggregate) {
    return unpack(engine, variable, value, [&](const ir::Node& part, Value item) {
      declare(engine, part, item, ir::Storage::Value);
    });
  }
  const CellId cell = engine.cell_of(variable.number);
  if (storage == ir::Storage::Redeclared) return engine.store.write(cell, value);
  engine.store.declare(cell, named(engine.values, value), storage == ir::Storage::Shared);
  if (!engine.is_python() && (value->is(Shape::Object) || value->is(Kind::Deferred)))
    engine.running->objects.emplace_back(cell, engine.store.path);
}

Value update(Engine& engine, const ir::Node& node) {
  const ir::Node* target = &node.operand();
  const auto op = node.as<Operator>();
  const Value other = evaluate(engine, *node.operands.back());
  return engine.each_case(target_place(engine, *target), [&](Value place) {
    if (place->is(Kind::Memory)) return store(engine, place, other, target->where), place;
    if (run_overload(engine, place, overloaded_name(op, true), other, node.where)) return place;
    const Value old = load(engine, place);
    const auto changed = [&](Value one) {
      if (one->is(Form::Tensor) || is_array(engine.values, one)) {
        // What a subscript has taken from an array may be a number.
        const bool is_whole = one->is(Form::Tensor) || !one->access.is_view;
        report_all(engine, is_whole ? Effect::Kind::Write : Effect::Kind::Escape, one,
                   {is_whole ? Event::Kind::Stored : Event::Kind::Kept, target->where});
        return one;
      }
      const Value result = binary(engine, op, one, other, node.where);
      if (!one->is(Kind::Address) || !engine.is_python()) return result;
      store(engine, container_place(engine, one), contents(engine, result), node.where);
      return one;
    };
    const Value fresh = old->is_scalar ? changed(old) : engine.each_case(old, changed);
    store(engine, place, fresh, target->where);
    return node.number != 0 ? old : fresh;
  });
}

Value block(Engine& engine, const ir::Node& node) {
  Activation& activation = *engine.running;
  const std::size_t outer_objects = activation.objects.size();
  Value last = engine.values.undefined();
  const Condition entered = engine.store.path;
  const std::size_t exits = activation.exits.size();
  const bool ends_in_label = !node.operands.empty() && node.operands.back()->op == Op::Label;
  const auto labels = ends_in_label ? activation.labels : decltype(activation.labels)();
  for (const ir::Node* statement : node.operands) {
    if (statement->op == Op::Label) {
      const Condition waiting =
          std::exchange(activation.labels[statement->number], Condition::Never);
      // If no path has left the block, their union is known, and need not be proven again and
      // again.
      const bool has_all = statement == node.operands.back() && waiting != Condition::Never &&
                           engine.open_tries == 0 && !engine.values.keeps_numbers &&
                           activation.exits.size() == exits && activation.labels == labels;
      engine.store.path = has_all ? entered : engine.either(engine.store.path, waiting);
      continue;
    }
    may_raise(engine);
    if (statement != node.operands.back() || node.as<ir::Scoping>() != ir::Scoping::None ||
        engine.is_python())
      engine.statement = statement;
    last = locate(engine, *statement);
  }
  if (node.as<ir::Scoping>() == ir::Scoping::None) return last;
  for (; activation.objects.size() > outer_objects; activation.objects.pop_back()) {
    const auto [cell, alive] = activation.objects.back();
    if (engine.store.holds(cell, &Term::is_scalar)) continue;
    const Condition after = std::exchange(engine.store.path, alive);
    destroy(engine, engine.values.reference(cell), node.where);
    engine.store.path = after;
  }
  return engine.values.undefined();
}

void leave(Engine& engine, const ir::Node& node) {
  Activation& activation = *engine.running;
  if (activation.is_statement) engine.statement = &node.operand();
  Value result = locate(engine, node.operand());
  if (!activation.routine->returns_reference || result->is(Kind::Undefined))
    result = convert(engine, result, activation.routine->result, node.where);
  if (!engine.is_reachable()) return;
  if (result->is(Kind::Undefined)) result = engine.values.unknown();
  if (engine.values.conditions.overlap(activation.returned, engine.store.path)) {  // in a `finally`
    for (Exit& earlier : activation.exits)
      earlier.condition = engine.both(earlier.condition, !engine.store.path);
  }
  activation.exits.push_back({engine.store.path, result, &node});
  if (engine.open_tries > 0)
    activation.returned = engine.either(activation.returned, engine.store.path);
  engine.store.path = Condition::Never;
}

/// Checks of sizes and dtypes are many, and rarely decide whether a tensor is written.
bool is_worth_keeping(Engine& engine, Condition raised) {
  if (engine.values.keeps_numbers || raised == Condition::Always) return true;
  const Conditions::Decision last = engine.values.conditions.decision(raised);
  const Value test = engine.values.test_of(last.atom);
  const auto is_plain = [](Value one) {
    return one->is_constant() || one->is(Kind::Argument) || one->is(Kind::Parameter) ||
           one->is(Kind::Symbol);
  };
  // A join takes the paths of a `raise` back in, so only the fact keeps them from going on.
  if (test == nullptr) return raised == engine.store.path || engine.running->routine == nullptr;
  return is_plain(test) ||
         (test->is(Kind::Operation) && std::ranges::all_of(test->entries, is_plain, &Entry::value));
}

/// Runs the node, and gives the paths on which it raises.
Condition attempt(Engine& engine, const ir::Node& node) {
  Condition raised = Condition::Never;
  Condition* const outer = std::exchange(engine.running->handler, &raised);
  ++engine.open_tries;
  locate(engine, node);
  --engine.open_tries;
  engine.running->handler = outer;
  return raised;
}

void run_try(Engine& engine, const ir::Node& node) {
  const auto [body, handler, otherwise] = node.parts<3>();
  const Condition raised = attempt(engine, *body);
  locate(engine, *otherwise);
  const Condition finished = std::exchange(engine.store.path, raised);
  locate(engine, *handler);
  engine.store.path = engine.either(engine.store.path, finished);
}

/// Each path that enters the body runs the cleanup, and then goes on where it was going.
void run_finally(Engine& engine, const ir::Node& node) {
  const auto [body, cleanup] = node.parts<2>();
  const Condition entered = engine.store.path;
  const Condition raised = attempt(engine, *body);
  const Condition finished = std::exchange(engine.store.path, entered);
  locate(engine, *cleanup);
  engine.only_if(raised, [&] { raise(engine, Condition::Always); });
  engine.store.path = engine.both(engine.store.path, finished);
}

}  // namespace

void raise(Engine& engine, Condition condition) {
  if (condition == Condition::Never) return;
  Activation& activation = *engine.running;
  Condition& path = engine.store.path;
  const Condition raised = engine.both(path, condition);
  if (engine.open_tries > 0) {
    if (activation.handler != nullptr)
      *activation.handler = engine.either(*activation.handler, raised);
    path = engine.both(path, !condition);
    return;
  }
  if (raised != Condition::Never && activation.facts.size() < max_facts &&
      is_worth_keeping(engine, raised))
    activation.facts.push_back(!raised);
  if (raised == path)
    activation.raised = engine.either(activation.raised, std::exchange(path, Condition::Never));
}

void may_raise(Engine& engine) {
  if (engine.open_tries > 0 && engine.is_reachable()) raise(engine, engine.values.arbitrary());
}

Value execute(Engine& engine, const ir::Node& node) {
  switch (node.op) {
    case Op::Declare: {
      const auto [variable, initial] = node.parts<2>();
      const auto storage = node.as<ir::Storage>();
      const bool binds = storage == ir::Storage::Reference;
      const Value value = binds ? locate(engine, *initial) : evaluate(engine, *initial);
      if (engine.is_reachable()) declare(engine, *variable, value, storage);
      return value;
    }
    case Op::Assign: {
      const auto [target, source] = node.parts<2>();
      const Value value = evaluate(engine, *source);
      assign(engine, *target, value);
      return value;
    }
    case Op::Update: return update(engine, node);
    case Op::If: {
      const auto arm = [&](std::size_t at) {
        return [&, at] { return locate(engine, *node.operands[at]); };
      };
      return engine.branch(decide(engine, evaluate(engine, node.operand()), node.operand().where),
                           arm(1), arm(2));
    }
    case Op::Block: return block(engine, node);
    case Op::Jump: {
      Condition& waiting = engine.running->labels[node.number];
      waiting = engine.either(waiting, std::exchange(engine.store.path, Condition::Never));
      break;
    }
    case Op::Loop: run_loop(engine, node); break;
    case Op::Each: run_each(engine, node); break;
    case Op::Return: leave(engine, node); break;
    case Op::Raise: raise(engine, Condition::Always); break;
    case Op::Try: run_try(engine, node); break;
    case Op::Finally: run_finally(engine, node); break;
    default: break;
  }
  return engine.values.undefined();
}

}  // namespace schemacheck::analysis
