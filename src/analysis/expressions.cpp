#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

using ir::Op;

constexpr std::size_t max_nesting = 1024;
/// Steps are counted between calls, and one body can make far more values than it has nodes.
constexpr std::size_t max_values = 400'000;

Value constant(Values& values, const ir::Node& node) {
  switch (node.as<ir::Literal>()) {
    case ir::Literal::None: return values.none();
    case ir::Literal::Bool:
      return values.flag(node.number != 0 ? Condition::Always : Condition::Never);
    case ir::Literal::Integer: return values.integer(node.number);
    case ir::Literal::Real:
      return values.keep(Term{.kind = Kind::Real, .type = Name::Float, .number = node.number});
    case ir::Literal::String: return values.string(node.name);
    case ir::Literal::Ellipsis: break;
  }
  return values.make({.kind = Kind::String, .type = Name::Ellipsis, .number = 1});
}

Value global(Engine& engine, const ir::Node& node) {
  return engine.values.make(
      {.kind = Kind::Global, .number = node.number, .node = &node, .frame = engine.running->frame},
      template_arguments(engine, node.operands));
}

/// A variable that is a C++ reference holds its place.
Value variable(Engine& engine, const ir::Node& node) {
  const CellId cell = engine.cell_of(node.number);
  if (engine.store.holds(cell, &Term::is_place)) return engine.store.read(cell);
  return engine.values.reference(cell);
}

/// One cache may hold several kernels, so what was stored under this very key comes first.
Value code_at(Engine& engine, std::span<const Engine::StoredCode> stored, Value key) {
  const auto has_key = [&](const Engine::StoredCode& one) { return same(one.key, key); };
  const bool is_there = std::ranges::any_of(stored, has_key);
  Cases found(engine.values, true);
  for (const Engine::StoredCode& one : stored) {
    if (!is_there || has_key(one)) found.add(Condition::Always, one.code);
  }
  found.add(Condition::Always, engine.values.unknown());
  return found.result();
}

Value index(Engine& engine, const ir::Node& node) {
  const ir::Node& base = node.operand();
  Value object = engine.is_python() ? evaluate(engine, base) : locate(engine, base);
  support::ShortList<Value, 4> subscripts;
  for (const ir::Node* operand : node.operands.subspan(1))
    subscripts.push_back(evaluate(engine, *operand));
  if (base.op == Op::Global) {
    const auto stored = engine.stored_code.find({base.where.file, base.name});
    if (stored != engine.stored_code.end() && !subscripts.empty())
      return code_at(engine, stored->second, contents(engine, subscripts.back()));
  }
  return subscript(engine, object, subscripts, node.where);
}

Value dictionary(Engine& engine, const ir::Node& node) {
  Values& values = engine.values;
  Value dict = values.aggregate(Shape::Dict, {});
  for (std::size_t at = 0; at < node.operands.size(); ++at) {
    const Value key = evaluate(engine, *node.operands[at]);
    if (node.operands[at]->op != Op::Spread) {
      dict = with_part(values, dict, {subscript_key, key}, evaluate(engine, *node.operands[++at]));
    } else {
      dict = updated(values, dict, contents(engine, key));
    }
  }
  return dict;
}

Value aggregate(Engine& engine, const ir::Node& node) {
  Values& values = engine.values;
  const auto container = node.as<ir::Container>();
  if (container == ir::Container::Dict) return allocate(engine, dictionary(engine, node));
  Shape shape = container == ir::Container::Tuple ? Shape::Tuple : Shape::List;
  Value head = nullptr;  // all up to the last spread
  EntryList entries;
  const auto all = [&] {
    const Value tail = values.aggregate(shape, entries, container == ir::Container::Array);
    entries.clear();
    return head != nullptr ? concatenated(values, head, tail) : tail;
  };
  for (const ir::Node* operand : node.operands) {
    if (operand->op == Op::Spread) {
      const Value more = spread_elements(engine, *operand);
      head = concatenated(values, all(), more);
      continue;
    }
    if (operand->op == Op::Named) shape = Shape::Object;
    const Key key = operand->op == Op::Named ? key_of(values.name(operand->name))
                                             : static_cast<Key>(entries.size());
    entries.push_back({key, evaluate(engine, *operand)});
  }
  if (container == ir::Container::Array)
    return part_place(engine, allocate(engine, all()), {subscript_key, values.integer(0)});
  return container == ir::Container::List ? allocate(engine, all()) : all();
}

Value logical(Engine& engine, const ir::Node& node) {
  const Value left = evaluate(engine, node.operand());
  const bool is_and = node.op == Op::And;
  const Condition holds = decide(engine, left, node.operand().where);
  const Condition goes_on = is_and ? holds : !holds;
  const Value right = engine.branch(
      goes_on, [&] { return evaluate(engine, *node.operands[1]); },
      [&] { return engine.values.undefined(); });
  if (engine.is_python() && (left->type != Name::Bool || right->type != Name::Bool))
    return right->is(Kind::Undefined) ? left : engine.values.select(goes_on, right, left);
  const Condition other = right->is(Kind::Undefined) ? holds : test(engine, right);
  return engine.values.flag(is_and ? engine.both(holds, other) : engine.either(holds, other));
}

Value slice(Engine& engine, const ir::Node& node) {
  EntryList bounds;
  for (const ir::Node* operand : node.operands) {
    const Value bound = evaluate(engine, *operand);
    bounds.push_back(
        {static_cast<Key>(bounds.size()), bound->is_scalar ? bound : engine.values.unknown()});
  }
  return engine.values.make({.kind = Kind::Operation, .detail = ir::detail(Operator::Slice)},
                            bounds);
}

Value cast(Engine& engine, const ir::Node& node, Value operand) {
  const Value value = convert(engine, operand, node.as<ir::Conversion>(), node.where);
  if (node.number == 0 || node.as<ir::Conversion>() != ir::Conversion::Pointer) return value;
  return engine.values.map(value, [&](Value one) {
    if (!one->is(Form::Pointer)) return one;
    return with_access(engine.values, one,
                       [&](Access& access) { access.is_const = node.number > 0; });
  });
}

Value locate_node(Engine& engine, const ir::Node& node) {
  Values& values = engine.values;
  const auto operand = [&](std::size_t at) { return evaluate(engine, *node.operands[at]); };
  const auto place = [&] {
    return engine.is_python() ? operand(0) : locate(engine, node.operand());
  };
  switch (node.op) {
    case Op::Constant: return constant(values, node);
    case Op::Arbitrary:
      for (const ir::Node* read : node.operands) evaluate(engine, *read);
      return values.unknown();
    case Op::Unknown:
      if (node.operands.empty() || !std::ranges::all_of(node.operands, [](const ir::Node* one) {
            return one->op == Op::Call;
          }))
        report(engine, {Effect::Kind::Untraceable,
                        nullptr,
                        {Event::Kind::UnknownCode, node.where, node.name}});
      for (const ir::Node* reached : node.operands)
        escape(engine, engine.is_python() ? evaluate(engine, *reached) : locate(engine, *reached),
               {Event::Kind::UnknownCode, node.where, node.name});
      return values.unknown();
    case Op::Local: return variable(engine, node);
    case Op::Global: return global(engine, node);
    case Op::Method:
      // The member of a template's argument is looked up only if it is called.
      if (node.as<ir::Dispatch>() == ir::Dispatch::Static)
        return operation(values, Operator::Item, Name::Empty,
                         {operand(1), values.string(node.name)});
      [[fallthrough]];
    case Op::Field: return field(engine, place(), node.name, node.where);
    case Op::Index: return index(engine, node);
    case Op::Slice: return slice(engine, node);
    case Op::Dereference: return dereference(engine, place(), node.where);
    case Op::Address: return address_of(engine, place());
    case Op::Unary: return unary(engine, node.as<Operator>(), operand(0), node.where);
    case Op::Binary: {
      const Value left = operand(0);
      return binary(engine, node.as<Operator>(), left, operand(1), node.where);
    }
    case Op::And:
    case Op::Or: return logical(engine, node);
    case Op::Cast: return cast(engine, node, place());
    case Op::Aggregate: return aggregate(engine, node);
    case Op::Named:
    case Op::Spread: return operand(0);
    case Op::Call: return evaluate_call(engine, node);
    case Op::Lambda:
      return values.make({.kind = Kind::Closure, .node = &node, .frame = engine.running->frame});
    default: return execute(engine, node);
  }
}

}  // namespace

Value locate(Engine& engine, const ir::Node& node) {
  if (!engine.is_reachable()) return engine.values.undefined();
  if (engine.nesting == max_nesting || engine.values.size() > max_values) {
    engine.values.dropped.cells = true;
    return engine.values.unknown();
  }
  ++engine.nesting;
  const Value value = locate_node(engine, node);
  --engine.nesting;
  return value;
}

Value evaluate(Engine& engine, const ir::Node& node) {
  const Value value =
      load(engine, node.op == Op::Local ? engine.store.read(engine.cell_of(node.number))
                                        : locate(engine, node));
  return value->is(Kind::Undefined) ? engine.values.unknown() : value;
}

EntryList template_arguments(Engine& engine, ir::Nodes arguments) {
  EntryList templates;
  Key position = 0;
  for (const ir::Node* argument : arguments) {
    const Key key = argument->op == Op::Named    ? class_key
                    : argument->op == Op::Spread ? rest_key
                                                 : position++;
    templates.push_back({key, evaluate(engine, *argument)});
  }
  return templates;
}

Value spread_elements(Engine& engine, const ir::Node& node) {
  Values& values = engine.values;
  if (node.as<ir::Expansion>() != ir::Expansion::Pack) {
    return values.map(contents(engine, evaluate(engine, node.operand())), [&](Value items) {
      return items->is(Kind::Memory) ? values.list_of(view_of(engine, items, values.symbol()))
                                     : items;
    });
  }
  const auto [pattern, pack] = node.parts<2>();
  const CellId cell = engine.cell_of(pack->number);
  const Value whole = engine.store.read(cell);
  EntryList expanded(whole->entries.begin(), whole->entries.end());
  if (!whole->is_sequence()) expanded.assign(1, {rest_key, values.unknown()});
  for (Entry& element : expanded) {
    engine.store.write(cell, element.value);
    const bool is_place = element.value->is_place;
    element.value = locate(engine, *pattern);
    // Otherwise it would name the variable, which is about to hold the whole pack again.
    if (!is_place) element.value = load(engine, element.value);
  }
  engine.store.write(cell, whole);
  return values.aggregate(Shape::Tuple, expanded, !whole->is_sequence() || whole->is_open);
}

}  // namespace schemacheck::analysis
