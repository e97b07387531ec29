#include "analysis/primitives.hpp"

#include <algorithm>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

using models::Primitive;

Value any_of(Engine& engine, const Call& operands) {
  const bool has_memory = std::ranges::any_of(operands.arguments, [&](const Passed& passed) {
    return passed.value != nullptr && !load(engine, passed.value)->is_scalar;
  });
  Value any = nullptr;
  for (const Passed& passed : operands.arguments) {
    if (passed.value == nullptr || (has_memory && load(engine, passed.value)->is_scalar)) continue;
    any = any != nullptr ? engine.values.either(passed.value, any) : passed.value;
  }
  return any != nullptr ? any : engine.values.unknown();
}

/// The value as an operand of a scalar. A tensor stands for its metadata.
Value as_scalar(Engine& engine, Value given) {
  Values& values = engine.values;
  return values.map(engine.is_python() ? contents(engine, given) : load(engine, given),
                    [&](Value one) {
                      if (one->is(Form::Tensor) || one->is(Shape::Box))
                        return as_scalar(engine, (*one)[0]);
                      if (!one->is_sequence() || one->is_open)
                        return one->is_scalar ? one : values.unknown();
                      EntryList elements(one->entries.begin(), one->entries.end());
                      for (Entry& element : elements)
                        element.value = as_scalar(engine, element.value);
                      return values.with_entries(one, elements);
                    });
}

/// The call itself, as a scalar that is the same for the same arguments.
Value applied(Engine& engine, const ModelCall& bound, Name type) {
  Values& values = engine.values;
  EntryList operands;
  for (const auto [value, keyword] : bound.call.arguments) {
    operands.push_back(
        {keyword.empty() ? 0 : key_of(values.name(keyword)), as_scalar(engine, value)});
    if (operands.back().value->is(Kind::Unknown)) return values.unknown(type);
  }
  const std::string_view name = bound.call.name.substr(bound.call.name.find_last_of(".:") + 1);
  Term term{
      .kind = Kind::Applied, .type = type, .number = static_cast<std::int64_t>(values.name(name))};
  term.model = &bound.model;
  return values.make(term, operands);
}

/// As in `data_ptr<at::Half>()`, which raises for another dtype. A bare name may be a dispatch's
/// alias.
bool has_fixed_type(const Call& call) {
  const Value type = call.templates.empty() ? nullptr : call.templates[0].value;
  return type != nullptr &&
         (type->is(Kind::String) ||
          (type->is(Kind::Global) &&
           type->frame->body->spelling(type->number).find("::") != std::string::npos));
}

Value addressed(Engine& engine, Value given, Primitive primitive, const ModelCall& bound) {
  Values& values = engine.values;
  const Form form = primitive == Primitive::Accessor ? Form::Accessor : Form::Pointer;
  const Value held = given->is(Kind::Memory) ? given : load(engine, given);
  return values.map(held, [&](Value one) {
    // A tensor without data still has a storage.
    if (one->is(Form::Tensor) && bound.model.type != "storage") {
      report(engine, {Effect::Kind::ReadsData, primitive == Primitive::ConstPointer ? nullptr : one,
                      bound.call.event(Event::Kind::Addressed)});
    }
    const bool is_list = values.keeps_numbers ? one->type == Name::List : one->is_sequence();
    if (values.keeps_numbers && !is_list) return values.unknown();
    if (is_list && form == Form::Pointer && !engine.is_python()) {
      const Value list =
          given->is(Kind::Reference) ? address_of(engine, given) : allocate(engine, one);
      const Value position = bound.call.name != "end" ? values.integer(0)
                             : values.keeps_numbers   ? apply(values, Operator::Length, one)
                                                      : values.unknown(Name::Int);
      return part_place(engine, list, {subscript_key, position});
    }
    if (one->is(Kind::Aggregate)) return in_form(engine, any_element(values, one), form);
    if (!one->is(Kind::Memory) || !one->access.is_argument)
      return one->is_scalar ? values.unknown() : in_form(engine, one, form);
    Term term = *in_form(engine, one, form);
    if (one->is(Form::Tensor))
      term.origin = values.keep(Event{Event::Kind::Addressed, bound.call.where});
    term.access.is_const |= primitive == Primitive::ConstPointer;
    if (one->access.certainty > Certainty::Cast && has_fixed_type(bound.call))
      engine.typed |= one->reach.memory();
    term.type = values.name(bound.model.type);
    return values.make(term);
  });
}

Value aliased(Engine& engine, Value given, Primitive primitive, const ModelCall& bound) {
  Values& values = engine.values;
  const Value metadata = metadata_of(engine, bound);
  return values.map(load(engine, given), [&](Value one) {
    if (one->is(Shape::Box)) one = (*one)[0];
    if (one->is(Kind::None)) return values.undefined();
    if (primitive == Primitive::Tensor && !one->is(Form::Tensor) && one->is(Kind::Memory))
      one = in_form(engine, one, Form::Tensor);
    const bool packs = primitive == Primitive::Contiguous || primitive == Primitive::Reshaped;
    const Value view = view_of(engine, one, metadata,
                               primitive == Primitive::Converted    ? Certainty::Cast
                               : packs && one->access.is_strided    ? Certainty::Gathered
                               : primitive == Primitive::Contiguous ? Certainty::Packed
                                                                    : Certainty::Certain);
    if (!packs && primitive != Primitive::Converted)
      return primitive == Primitive::Views ? values.list_of(view) : view;
    return with_access(values, view, [&](Access& access) {
      access.is_view = one->access.is_view || primitive == Primitive::Reshaped;
      access.is_strided = one->access.is_strided;
    });
  });
}

/// What `item` or `tolist` gives. Its symbol tells it from that of another call.
Value numbers(Engine& engine, Value tensor, const ModelCall& bound) {
  Values& values = engine.values;
  // C++'s `item<T>()` has no room for a symbol.
  report_use(engine,
             bound.call.templates.empty() ? Effect::Kind::Extracts : Effect::Kind::NeedsValue,
             tensor, bound.call.event(Event::Kind::Passed));
  if (!values.keeps_numbers) return values.unknown();
  const Value symbol = unknown_result(engine, bound.call);
  Term term{.kind = Kind::Applied, .node = symbol->node};
  term.model = &bound.model;
  const Value number = values.make(term, {symbol});
  return bound.model.type == "list" ? values.list_of(number) : number;
}

/// It may be one of the operands, or of their elements, or a container of those.
Value may_alias(Engine& engine, const Call& operands, const ModelCall& bound) {
  Values& values = engine.values;
  Value any = bound.model.type == "Tensor" ? new_tensor(engine, metadata_of(engine, bound))
                                           : values.unknown();
  for (const Passed& passed : operands.arguments) {
    const Value held = passed.value != nullptr ? contents(engine, passed.value) : values.unknown();
    if (held->reach.memory() == 0 && !held->reach.closures) continue;
    const bool is_container = any_case(held, [](Value one) { return one->is(Kind::Aggregate); });
    const Value part = doubted(values, is_container ? any_element(values, held) : held);
    any = values.either(blurred(values, part), any);
  }
  return any;
}

Value partial(Engine& engine, const Call& operands, Passing passing) {
  EntryList entries;
  for (const auto [value, keyword] : operands.arguments)
    entries.push_back(
        {keyword.empty() ? 0 : key_of(engine.values.name(keyword)), load(engine, value)});
  return engine.values.make({.kind = Kind::Partial, .detail = ir::detail(passing)}, entries);
}

Value unwrapped(Engine& engine, Value optional, Value otherwise) {
  return engine.each_case(optional, [&](Value one) {
    if (one->is(Shape::Box)) return (*one)[0];
    if (one->is(Kind::None) && otherwise == nullptr)
      return raise(engine, Condition::Always), engine.values.undefined();
    if (otherwise == nullptr || !one->is_scalar) return one;
    const Condition is_absent =
        truth(engine.values, apply(engine.values, Operator::Is, one, engine.values.none()));
    return engine.values.select(is_absent, load(engine, otherwise), one);
  });
}

/// The sizes are now others, for every variable that holds the tensor.
void restride(Engine& engine, Value given, const ModelCall& bound, Effect::Kind change) {
  const Value metadata = metadata_of(engine, bound);
  engine.each_case(load(engine, given), [&](Value tensor) {
    if (!tensor->is(Form::Tensor)) return tensor;
    for (const Effect::Kind kind : {change, Effect::Kind::Write}) {
      if (!tensor->access.is_view)
        report_all(engine, kind, tensor, bound.call.event(Event::Kind::WrittenBy));
    }
    const auto is_it = [&](Value one) { return same(one, tensor); };
    // A view that is given other memory no longer shows the argument's.
    const bool is_moved = change == Effect::Kind::Rebind && tensor->access.is_view;
    engine.steps += engine.store.next_cell() / 16;
    for (CellId cell = 0; cell < engine.store.next_cell(); ++cell) {
      if (!engine.store.holds(cell, [&](Value held) { return any_case(held, is_it); })) continue;
      engine.store.write(cell, engine.values.map(engine.store.read(cell), [&](Value one) {
        if (!is_it(one)) return one;
        const Value changed = engine.values.make(*one, {metadata});
        return is_moved ? doubted(engine.values, changed) : changed;
      }));
    }
    return tensor;
  });
}

/// The operands after the first are lists or tuples of arguments, or arrays of their addresses.
void launch(Engine& engine, const Call& operands) {
  Call launched = operands.nested({});
  for (const Passed& passed :
       std::span(operands.arguments.data(), operands.arguments.size()).subspan(1)) {
    const Value list = passed.value != nullptr ? contents(engine, passed.value) : nullptr;
    if (list == nullptr) continue;
    launched.is_open |= !list->is_sequence() || (list->is_open && engine.is_python());
    if (launched.is_open) escape(engine, list, operands.event(Event::Kind::UnknownArgument));
    for (const auto [key, element] : launched.is_open ? Entries() : list->entries) {
      if (!is_position(key)) {
        escape(engine, element, operands.event(Event::Kind::UnknownArgument));
      } else if (engine.is_python() || list->is(Shape::Tuple)) {
        launched.arguments.push_back({element});
      } else {
        launched.arguments.resize(std::max<std::size_t>(launched.arguments.size(), key + 1),
                                  {engine.values.unknown()});
        launched.arguments[key].value = load(engine, dereference(engine, element, operands.where));
      }
    }
  }
  report_all(engine, Effect::Kind::Escape,
             call_value(engine, operands.arguments[0].value, launched),
             operands.event(Event::Kind::UnknownArgument));
}

Value call_operand(Engine& engine, const Call& operands, bool is_last, bool is_once) {
  Value callee = operands.arguments[is_last ? operands.arguments.size() - 1 : 0].value;
  Call call = is_last ? operands.nested(operands.name) : operands.without_first(1);
  call.is_statement = operands.is_statement;
  for (const Passed& passed :
       is_last ? std::span(operands.arguments.data(), operands.arguments.size() - 1)
               : std::span<const Passed>()) {
    if (load(engine, passed.value)->reach.closures)
      escape(engine, passed.value, operands.event(Event::Kind::UnknownArgument));
  }
  const Value held = callee != nullptr ? load(engine, callee) : engine.values.unknown();
  if (call.arguments.empty() && (held->is_scalar || held->is(Kind::Memory))) return nullptr;
  // The cases of a dispatch differ only in types, which no size depends on.
  if (engine.values.keeps_numbers && is_last && held->is(Kind::Closure) && engine.open_loops == 0) {
    const std::pair run(held->node->number, engine.store.path);
    if (std::exchange(engine.running->dispatched, run) == run) return nullptr;
  }
  // A class stands for a functor of that class.
  const Value named = held->is_scalar && !engine.is_python() ? force(engine, held) : held;
  if (named->is(Kind::Global) && !engine.is_python() && resolve(engine, named).is_class)
    callee = construct(engine, named, call.nested(call.name));
  return is_once ? call_value(engine, callee, call) : (may_call(engine, callee, call), nullptr);
}

/// Puts the other operands anywhere in the container.
void modify(Engine& engine, const Call& operands) {
  Values& values = engine.values;
  const Value place = container_place(engine, operands.arguments[0].value);
  const Value old = load(engine, place);
  Value any = any_element(values, old);
  for (const Passed& passed :
       std::span(operands.arguments.data(), operands.arguments.size()).subspan(1)) {
    const Value held = contents(engine, passed.value);
    const bool is_container = any_case(held, [](Value one) { return one->is(Kind::Aggregate); });
    any = values.either(is_container ? any_element(values, held) : held, any);
  }
  const Entry rest{rest_key, blurred(values, doubted(values, any))};
  store(engine, place,
        values.aggregate(old->is(Shape::Dict) ? Shape::Dict : Shape::List, {&rest, 1}, true),
        operands.where);
}

}  // namespace

Value result_of(Engine& engine, const ModelCall& bound, const models::Step& step) {
  Values& values = engine.values;
  const Call operands = bound.operands(engine, step);
  if (const Value container = container_result(engine, step.primitive, operands, bound.model.type))
    return container;
  const auto operand = [&](std::size_t at) {
    return at < operands.arguments.size() ? operands.arguments[at].value : nullptr;
  };
  const Value first = operand(0) != nullptr ? operand(0) : values.unknown();
  switch (step.primitive) {
    case Primitive::Any:
      // The tensor may have got other sizes just now.
      if ((bound.model.has(Primitive::Restride) || bound.model.has(Primitive::Rebind)) &&
          !first->is(Kind::Reference))
        return aliased(engine, first, Primitive::View, bound);
      if (operand(0) == nullptr && operands.arguments.size() == 1) return values.none();
      return any_of(engine, operands);
    case Primitive::Pointer:
    case Primitive::ConstPointer:
    case Primitive::Accessor: return addressed(engine, first, step.primitive, bound);
    case Primitive::Element: return dereference(engine, first, operands.where);
    case Primitive::MayAlias: return may_alias(engine, operands, bound);
    case Primitive::Measure: return applied(engine, bound, values.name(bound.model.type));
    case Primitive::Numbers: return numbers(engine, first, bound);
    case Primitive::Integer:
      return convert(engine, first, ir::Conversion::Word, operands.where)->is(Form::Pointer)
                 ? load(engine, first)
                 : convert(engine, first, ir::Conversion::Integer, operands.where);
    case Primitive::Truth: return values.flag(test(engine, load(engine, first)));
    case Primitive::Identical:
      return apply(values, Operator::Is, load(engine, first),
                   operand(1) != nullptr ? load(engine, operand(1)) : values.unknown());
    case Primitive::Optional:
      return convert(engine, first, ir::Conversion::Optional, operands.where);
    case Primitive::IsPresent:
      return apply(values, Operator::Not,
                   apply(values, Operator::Is, load(engine, first), values.none()));
    case Primitive::Unwrapped: return unwrapped(engine, load(engine, first), operand(1));
    case Primitive::Partial: return partial(engine, operands, Passing::Bound);
    case Primitive::Compiled: return partial(engine, operands, Passing::Compiled);
    case Primitive::Launcher: return partial(engine, operands, Passing::Launched);
    default: return aliased(engine, first, step.primitive, bound);
  }
}

void perform(Engine& engine, const ModelCall& bound, const models::Step& step) {
  Values& values = engine.values;
  Call operands = bound.operands(engine, step);
  if (step.primitive == Primitive::Raise) return raise(engine, Condition::Always);
  if (step.primitive == Primitive::Print) return report(engine, {.kind = Effect::Kind::Print});
  if (step.primitive == Primitive::Constant)
    return report(engine, {.kind = Effect::Kind::MakesConstant});
  if (operands.arguments.empty() || operands.arguments[0].value == nullptr) return;
  if (step.primitive == Primitive::Launch) return launch(engine, operands);
  for (Passed& passed : operands.arguments)
    passed.value = passed.value != nullptr ? passed.value : values.unknown();
  const Value first = operands.arguments[0].value;
  const Value last = operands.arguments.back().value;
  switch (step.primitive) {
    case Primitive::Write:
      // It may be a table of addresses, one for each problem of a group.
      return report_all(
          engine, Effect::Kind::Write,
          values.map(load(engine, first),
                     [&](Value one) {
                       return one->is(Kind::Address)
                                  ? load(engine, dereference(engine, one, operands.where))
                                  : one;
                     }),
          operands.event(Event::Kind::WrittenBy),
          [](Value memory) { return !memory->is(Form::Tensor) && !memory->access.is_const; });
    case Primitive::Restride: return restride(engine, first, bound, Effect::Kind::Resize);
    case Primitive::Rebind: return restride(engine, first, bound, Effect::Kind::Rebind);
    case Primitive::Call:
    case Primitive::MayCall:
      bound.called = call_operand(engine, operands,
                                  bound.model.parameters[step.operands[0].parameter].is_variadic,
                                  step.primitive == Primitive::Call);
      return;
    case Primitive::Check: return raise(engine, !test(engine, load(engine, first)));
    case Primitive::NeedValue:
    case Primitive::PinSizes:
    case Primitive::NeedSizes:
      for (const Passed& passed : operands.arguments) {
        report_use(engine,
                   step.primitive == Primitive::NeedValue  ? Effect::Kind::NeedsValue
                   : step.primitive == Primitive::PinSizes ? Effect::Kind::PinsSizes
                                                           : Effect::Kind::NeedsSizes,
                   passed.value, operands.event(Event::Kind::Passed));
      }
      return;
    case Primitive::Swap: {
      const Value other = load(engine, last);
      store(engine, last, load(engine, first), operands.where);
      return store(engine, first, other, operands.where);
    }
    case Primitive::Assign:
      if (!bound.model.result) return;
      return store(engine, first, result_of(engine, bound, *bound.model.result), operands.where);
    case Primitive::Append:
    case Primitive::Extend: {
      const Entry item{0, load(engine, last)};
      const Value more = step.primitive == Primitive::Append
                             ? values.aggregate(Shape::List, {&item, 1})
                             : contents(engine, last);
      const Value place = container_place(engine, first);
      return store(engine, place, concatenated(values, load(engine, place), more), operands.where);
    }
    default:
      if (!values.keeps_numbers || !modify_by_formula(engine, bound)) modify(engine, operands);
  }
}

}  // namespace schemacheck::analysis
