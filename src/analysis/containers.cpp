// The results of models that are containers, or parts of them.

#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"
#include "analysis/primitives.hpp"

namespace schemacheck::analysis {
namespace {

using models::Primitive;

constexpr std::int64_t max_listed_range = 32;

bool is_closed(Value items) { return items->is_sequence() && !items->is_open; }

Value tuple_of(Values& values, std::initializer_list<Value> elements) {
  return values.make(*values.aggregate(Shape::Tuple, {}), elements);
}

/// A C++ tuple may hold references.
Value sequence_of(Engine& engine, const Call& operands, Shape shape, bool is_open) {
  const bool keeps_places = shape == Shape::Tuple && operands.name.ends_with("tie");
  EntryList entries;
  for (const Passed& passed : operands.arguments) {
    const Value element = passed.value == nullptr ? engine.values.unknown()
                          : keeps_places          ? passed.value
                                                  : load(engine, passed.value);
    entries.push_back({static_cast<Key>(entries.size()), element});
  }
  return engine.values.aggregate(shape, entries, is_open || operands.is_open);
}

/// The elements of anything that can be iterated, as a sequence or a scalar.
Value elements_of(Engine& engine, Value given) {
  Values& values = engine.values;
  if (given == nullptr) return values.aggregate(Shape::List, {});
  return values.map(contents(engine, given), [&](Value one) {
    if (one->is_sequence() || (one->is_scalar && one->type == Name::List)) return one;
    if (one->is(Kind::Memory)) return values.list_of(view_of(engine, one, values.symbol()));
    return values.list_of(any_element(values, one));
  });
}

/// Parentheses copy one list, or else give a count or a pair of iterators.
Value list_of(Engine& engine, const Call& operands, bool is_vector) {
  Values& values = engine.values;
  const Value first =
      operands.arguments.empty() ? nullptr : load(engine, operands.arguments[0].value);
  if (operands.arguments.size() == 1 && first->type == Name::List) return first;
  if (operands.has_braces || first == nullptr)
    return sequence_of(engine, operands, Shape::List, false);
  const Value last = load(engine, operands.arguments.back().value);
  if (values.keeps_numbers && is_vector && operands.arguments.size() == 1 &&
      first->type == Name::Int)
    return operation(values, Operator::Multiply, Name::List,
                     {tuple_of(values, {values.integer(0)}), first});
  if (values.keeps_numbers && operands.arguments.size() == 2 &&
      contents(engine, first)->reach.memory() == 0) {
    if (!first->is_scalar) return items_between(engine, first, last);
    if (first->type == Name::Int && last->type == Name::Int)
      return operation(values, Operator::Multiply, Name::List, {tuple_of(values, {last}), first});
  }
  if (first->is(Kind::Address)) return values.list_of(any_element(values, contents(engine, first)));
  return values.list_of(last->is_scalar || last->is(Form::Pointer) ? values.unknown() : last);
}

Value dict_of(Engine& engine, const Call& operands) {
  Values& values = engine.values;
  Value dict = values.aggregate(Shape::Dict, {});
  for (const auto [value, keyword] : operands.arguments) {
    dict = keyword.empty()
               ? updated(values, dict, contents(engine, value))
               : with_part(values, dict, {subscript_key, values.string(keyword)}, value);
  }
  return allocate(engine, operands.is_open ? updated(values, dict, values.unknown()) : dict);
}

Value zipped(Engine& engine, std::span<const Value> lists) {
  Values& values = engine.values;
  const auto row = [&](const auto& element_of) {
    EntryList elements;
    for (const Value list : lists)
      elements.push_back({static_cast<Key>(elements.size()), element_of(list)});
    return values.aggregate(Shape::Tuple, elements);
  };
  if (lists.empty() || !std::ranges::all_of(lists, is_closed))
    return values.list_of(row([&](Value list) { return any_element(values, list); }));
  EntryList rows;
  const auto has_row = [&](Value list) { return rows.size() < list->entries.size(); };
  while (std::ranges::all_of(lists, has_row))
    rows.push_back(
        {static_cast<Key>(rows.size()), row([&](Value list) { return (*list)[rows.size()]; })});
  return values.aggregate(Shape::List, rows);
}

Value range_of(Values& values, std::span<const Value> bounds) {
  if (bounds.empty() || bounds.size() > 3) return values.unknown();
  const Value start = bounds.size() > 1 ? bounds[0] : values.integer(0);
  const Value end = bounds[bounds.size() > 1 ? 1 : 0];
  const Value step = bounds.size() > 2 ? bounds[2] : values.integer(1);
  if (!step->is(Kind::Integer) || step->number != 1)
    return values.list_of(values.unknown(Name::Int));
  const std::optional<std::int64_t> count =
      start->is(Kind::Integer) && end->is(Kind::Integer)
          ? fold(Operator::Subtract, end->number, start->number)
          : std::nullopt;
  if (!count || *count > max_listed_range) {
    if (!start->is_scalar || !end->is_scalar) return values.list_of(values.unknown(Name::Int));
    return values.make(
        {.kind = Kind::Operation, .detail = ir::detail(Operator::Range), .type = Name::List},
        {start, end});
  }
  EntryList numbers;
  for (std::int64_t at = 0; at < *count; ++at)
    numbers.push_back({static_cast<Key>(at), values.integer(start->number + at)});
  return values.aggregate(Shape::List, numbers);
}

/// A dictionary gives its keys with its values.
Value enumerated(Engine& engine, Value given) {
  Values& values = engine.values;
  const Value held = contents(engine, given);
  if (held->is(Shape::Dict) && !held->is_open) {
    EntryList items;
    for (std::size_t at = 0; at < held->entries.size(); at += 2)
      items.push_back(
          {static_cast<Key>(items.size()), tuple_of(values, {(*held)[at], (*held)[at + 1]})});
    return values.aggregate(Shape::List, items);
  }
  const Value items = elements_of(engine, given);
  const Value count =
      is_closed(items) ? values.integer(std::ssize(items->entries)) : values.unknown(Name::Int);
  return zipped(engine,
                {{held->is(Shape::Dict) ? values.unknown() : range_of(values, {{count}}), items}});
}

Value extreme(Values& values, Operator op, std::span<const Value> operands) {
  if (operands.size() < 2) return values.unknown();
  Value result = operands[0];
  for (const Value next : operands.subspan(1))
    result = result->is_scalar && next->is_scalar ? apply(values, op, result, next)
                                                  : values.either(result, next);
  return result;
}

Value length_of(Engine& engine, Value items) {
  return engine.values.map(items, [&](Value one) {
    return apply(engine.values, Operator::Length, one->is(Form::Tensor) ? (*one)[0] : one);
  });
}

/// `otherwise` is for a key or an attribute that is absent.
Value with_default(Engine& engine, Value found, Value otherwise) {
  return otherwise != nullptr ? engine.values.either(load(engine, found), load(engine, otherwise))
                              : found;
}

}  // namespace

Value container_result(Engine& engine, Primitive primitive, const Call& operands,
                       std::string_view type) {
  if (primitive < Primitive::Tuple ||
      (primitive > Primitive::Maximum && primitive < Primitive::Item) ||
      primitive > Primitive::Attribute)
    return nullptr;
  Values& values = engine.values;
  const auto operand = [&](std::size_t at) {
    return at < operands.arguments.size() ? operands.arguments[at].value : nullptr;
  };
  const auto each = [&](const auto& read) {
    std::vector<Value> all;
    for (const Passed& passed : operands.arguments)
      all.push_back(passed.value != nullptr ? read(passed.value) : values.unknown());
    if (operands.is_open) all.push_back(values.unknown());
    return all;
  };
  const auto loaded = [&](Value value) { return load(engine, value); };
  const Value first = operand(0) != nullptr ? operand(0) : values.unknown();
  const Value second = operand(1) != nullptr ? load(engine, operand(1)) : values.unknown();
  const auto item = [&](Value at) { return subscript(engine, first, {{at}}, operands.where); };
  switch (primitive) {
    case Primitive::Tuple:
      return sequence_of(engine, operands, Shape::Tuple, operands.arguments.empty());
    case Primitive::List: return list_of(engine, operands, type == "list");
    case Primitive::Array: return sequence_of(engine, operands, Shape::List, true);
    case Primitive::Copy: {
      const Value copy = elements_of(engine, operand(0));
      const Shape shape = type == "tuple" ? Shape::Tuple : Shape::List;
      const Value shaped = values.map(copy, [&](Value one) {
        return one->is_scalar ? one : values.aggregate(shape, one->entries, one->is_open);
      });
      return engine.is_python() && shape == Shape::List ? allocate(engine, shaped) : shaped;
    }
    case Primitive::Dict: return dict_of(engine, operands);
    case Primitive::Zip:
      return zipped(engine, each([&](Value one) { return elements_of(engine, one); }));
    case Primitive::Enumerate: return enumerated(engine, first);
    case Primitive::Range: return range_of(values, each(loaded));
    case Primitive::Length: return length_of(engine, contents(engine, first));
    case Primitive::Minimum: return extreme(values, Operator::Minimum, each(loaded));
    case Primitive::Maximum: return extreme(values, Operator::Maximum, each(loaded));
    case Primitive::Item:
      // A template argument that is not known picks one element, and not each in turn.
      if (!engine.is_python() && contents(engine, first)->is(Shape::Tuple) &&
          !force(engine, second)->is_constant())
        return doubted(values, load(engine, item(second)));
      return with_default(engine, item(second),
                          operand(2) == nullptr && engine.is_python() ? values.none() : operand(2));
    case Primitive::First: return item(values.integer(0));
    case Primitive::Last: return item(values.integer(-1));
    default: break;
  }
  if (second->is(Kind::String))
    return with_default(
        engine,
        field(engine, first, values.text(static_cast<Name>(second->number)), operands.where),
        operand(2));
  escape(engine, first, operands.event(Event::Kind::UnknownArgument));
  return with_default(engine, values.unknown(), operand(2));
}

}  // namespace schemacheck::analysis
