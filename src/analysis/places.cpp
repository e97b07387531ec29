#include "analysis/places.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/effects.hpp"
#include "analysis/formulas.hpp"

namespace schemacheck::analysis {
namespace {

constexpr std::size_t max_steps_in_place = 8;

Value as_kind(Values& values, Value place, Kind kind, Entries steps) {
  return values.make({.kind = kind, .number = place->number}, steps);
}

Value with_form(Values& values, Value memory, Form form) {
  return with_access(values, memory, [&](Access& access) {
    access.form = form;
    access.is_member = false;
  });
}

bool ends_in_subscript(Value address) {
  return !address->entries.empty() && address->entries.back().key == subscript_key;
}

/// `is_foreign` is set if a subscript leads into memory that others can read too.
Value with_path(Values& values, Value whole, Entries steps, Value value, bool& is_foreign) {
  if (steps.empty()) return value;
  is_foreign |= steps[0].key == subscript_key &&
                any_case(whole, [](Value one) { return one->is_scalar || one->is(Shape::Buffer); });
  const Value part = steps.size() > 1 ? part_of(values, whole, steps[0]) : nullptr;
  return with_part(values, whole, steps[0],
                   with_path(values, part, steps.subspan(1), value, is_foreign));
}

/// A class that holds memory may overload any operator, so without the overload it is lost.
Value overloaded(Engine& engine, Value object, std::string_view name,
                 std::span<const Value> operands, support::Location where) {
  if (!matters(engine, reach_of(engine, object))) return engine.values.unknown();
  Call call{.where = where, .name = name};
  for (const Value operand : operands) call.arguments.push_back({operand});
  if (const std::optional<Value> result = call_own_method(engine, object, call)) return *result;
  escape(engine, object, call.event(Event::Kind::UnknownFunction));
  return engine.values.unknown();
}

/// Whether the subscripts give a view. A tensor or a list among them makes a copy.
std::optional<bool> gives_view(std::span<const Value> subscripts) {
  const auto is_basic = [](Value at) {
    return at->type == Name::Int || at->type == Name::Ellipsis || at->is(Kind::None) ||
           at->is(Operator::Slice);
  };
  std::optional<bool> is_view = true;
  for (const Value one : subscripts) {
    if (one->type == Name::Tensor || one->is(Kind::Address) || one->is(Operator::Range) ||
        one->is_sequence())
      return false;
    if (any_case(one, std::not_fn(is_basic))) is_view.reset();
  }
  return is_view;
}

Value subscripted_tensor(Engine& engine, Value tensor, std::span<const Value> subscripts,
                         bool is_target) {
  Values& values = engine.values;
  if (values.keeps_numbers) {
    EntryList all;
    for (const Value one : subscripts) all.push_back({Key(all.size()), frozen(engine, one)});
    return view_of(engine, tensor,
                   values.make({.kind = Kind::Operation, .detail = ir::detail(Operator::Item)},
                               {tensor, values.aggregate(Shape::Tuple, all)}));
  }
  const std::optional<bool> is_view =
      is_target || !engine.is_python() ? true : gives_view(subscripts);
  if (is_view == false) return new_tensor(engine, values.symbol());
  return view_of(engine, tensor, values.symbol(),
                 is_view ? Certainty::Certain : Certainty::Doubtful);
}

Value subscripted_memory(Engine& engine, Value memory, std::span<const Value> subscripts,
                         bool is_target) {
  Values& values = engine.values;
  if (memory->is(Form::Tensor)) return subscripted_tensor(engine, memory, subscripts, is_target);
  if (is_array(values, memory) && !is_target) {
    const std::optional<bool> is_view = gives_view(subscripts);
    if (is_view == false) return values.unknown();
    return view_of(engine, memory, nullptr, is_view ? Certainty::Certain : Certainty::Doubtful);
  }
  if (memory->is(Form::Accessor) || memory->is(Form::Row))
    return with_form(values, memory, Form::Row);
  if (memory->is(Form::Element)) return memory->access.is_table ? values.unknown() : memory;
  return engine.is_python() && !is_target ? memory : with_form(values, memory, Form::Element);
}

bool is_union(Engine& engine, Value object) {
  const Value type = written_class(engine, object);
  return type->is(Kind::Global) && resolve(engine, type).is_union;
}

Value python_attribute(Engine& engine, Value object, std::string_view name,
                       support::Location where) {
  Values& values = engine.values;
  const std::string_view type =
      object->type == Name::Tensor || acts_as_tensor(engine, object, name, true) ? "Tensor"
      : !kind_name(object).empty() && !is_array(values, object)                  ? kind_name(object)
                                                                : values.text(object->type);
  const models::Overloads models =
      engine.environment.models.attribute(fmt::format("{}.{}", type, name));
  if (!models.empty()) return call_model(engine, models, {{{object}}, where, name});
  if (object->is_scalar) return values.unknown();
  const Value owner = written_class(engine, contents(engine, object));
  if (owner->is(Kind::Global) && owner->frame->body->methods(owner->number, name).empty())
    return values.unknown();
  // It may be a method, which can be called anywhere.
  return values.make(
      {.kind = Kind::Partial, .number = static_cast<std::int64_t>(values.name(name))}, {object});
}

}  // namespace

bool is_array(const Values& values, Value value) {
  return value->is(Form::Accessor) && values.text(value->type) == "ndarray";
}

Value load(Engine& engine, Value place) {
  if (!place->is_place) return place;
  Values& values = engine.values;
  return values.map(place, [&](Value one) {
    if (one->is(Form::Element)) return values.unknown();
    if (one->is(Form::Row)) return with_form(values, one, Form::Accessor);
    if (!one->is(Kind::Reference)) return one;
    Value held = engine.store.read(one->cell());
    for (const Entry& step : one->entries) held = part_of(values, held, step);
    if (held->is(Kind::Undefined)) return values.unknown();
    return held->is_place && !one->entries.empty() ? load(engine, held) : held;
  });
}

void store(Engine& engine, Value place, Value value, support::Location where) {
  engine.each_case(place, [&](Value one) {
    if (one->is(Kind::Reference)) {
      bool is_foreign = false;
      const Value old = one->entries.empty() ? nullptr : engine.store.read(one->cell());
      // What came out of an accessor is a number in a tensor's data.
      const Value kept = old == nullptr || !old->is(Shape::Buffer)
                             ? value
                             : engine.values.map(value, [&](Value part) {
                                 return part->is(Form::Accessor) ? engine.values.unknown() : part;
                               });
      engine.store.write(one->cell(),
                         with_path(engine.values, old, one->entries, kept, is_foreign));
      if (is_foreign) report_all(engine, Effect::Kind::Escape, value, {Event::Kind::Kept, where});
    } else if (one->is(Kind::Memory) && (one->is_place || one->access.is_view)) {
      report_all(engine, Effect::Kind::Write, one, {Event::Kind::Stored, where});
      report_all(engine, Effect::Kind::Escape, value, {Event::Kind::Kept, where},
                 [](Value memory) { return memory->is(Form::Pointer); });
    } else if (one->is_sequence()) {  // as `std::tie` gives
      for (const auto [position, part] : one->entries)
        store(engine, part, item_of(engine.values, value, engine.values.integer(position)), where);
    } else {
      escape(engine, one, {Event::Kind::UnknownCode, where, "an assignment"});
      // What came out of an accessor is a number here.
      if (!value->is(Form::Accessor)) escape(engine, value, {Event::Kind::Kept, where});
    }
    return engine.values.undefined();
  });
}

Value part_place(Engine& engine, Value place, const Entry& step) {
  if (!place->is(Kind::Reference) && !place->is(Kind::Address))
    return part_of(engine.values, place, step);
  if (place->entries.size() == max_steps_in_place) {
    escape(engine, place, {Event::Kind::Limit, {}, "parts within parts"});
    return engine.values.unknown();
  }
  EntryList steps(place->entries.begin(), place->entries.end());
  steps.push_back(step);
  return engine.values.with_entries(place, steps);
}

Value address_of(Engine& engine, Value place) {
  return engine.values.map(place, [&](Value one) {
    if (one->is(Kind::Reference)) return as_kind(engine.values, one, Kind::Address, one->entries);
    if (one->is_place) return with_form(engine.values, one, Form::Pointer);
    if (!one->is_scalar) return allocate(engine, one);
    return pin(one)->is(Kind::Global) ? one : engine.values.unknown();
  });
}

Value dereference(Engine& engine, Value pointer, support::Location where) {
  Values& values = engine.values;
  return engine.each_case(pointer, [&](Value place) {
    if (place->is(Form::Element) && place->access.is_member) return place;  // an array
    return engine.each_case(load(engine, place), [&](Value one) {
      if (one->is(Kind::Address)) return as_kind(values, one, Kind::Reference, one->entries);
      if (one->is(Form::Pointer)) return with_form(values, one, Form::Element);
      if (one->is(Form::Accessor)) return with_form(values, one, Form::Row);
      if (one->is(Shape::Box)) return (*one)[0];
      if (one->is(Shape::Object)) return overloaded(engine, place, "operator*", {}, where);
      if (one->is_sequence()) return subscript(engine, place, {{values.integer(0)}}, where);
      if (one->is(Kind::None)) return values.undefined();
      return one->is_scalar && !one->is(Kind::Global) ? values.unknown() : one;
    });
  });
}

Value field(Engine& engine, Value object, std::string_view name, support::Location where) {
  Values& values = engine.values;
  if (object->is_scalar && object->type == Name::Empty &&
      !(values.keeps_numbers && engine.is_python()))
    return values.unknown();
  const Entry step{key_of(values.name(name)), values.none()};
  return engine.each_case(object, [&](Value one) {
    if (engine.is_python()) {
      const auto has_field = [&](Value held) { return held->find(step.key) != nullptr; };
      if (!one->is(Kind::Address) || !any_case(contents(engine, one), has_field))
        return python_attribute(engine, one, name, where);
      return part_place(engine, container_place(engine, one), step);
    }
    if (one->is_place && !one->is(Kind::Reference))
      return with_access(values, one, [](Access& access) { access.is_member = true; });
    make_object(engine, one);
    // A library's wrapper of a pointer may show it as a field.
    const Value held = load(engine, one);
    if (any_case(held, [](Value in) { return in->is(Kind::Memory); })) {
      return doubted(values, values.map(held, [&](Value in) {
        return in->is(Form::Accessor) ? with_form(values, in, Form::Pointer) : in;
      }));
    }
    if (held->reach.memory() != 0 && held->find(step.key) == nullptr && is_union(engine, held))
      return doubted(values, any_element(values, held));
    return part_place(engine, held->is(Kind::Address) ? container_place(engine, held) : one, step);
  });
}

Value subscript(Engine& engine, Value object, std::span<const Value> subscripts,
                support::Location where, bool is_target) {
  Values& values = engine.values;
  const Value at = subscripts.size() == 1 && (subscripts[0]->is_scalar || engine.is_python())
                       ? subscripts[0]
                       : values.unknown();
  return engine.each_case(object, [&](Value place) {
    if (place->is(Kind::Memory)) return subscripted_memory(engine, place, subscripts, is_target);
    return engine.each_case(load(engine, place), [&](Value one) {
      if (one->is(Kind::Memory)) return subscripted_memory(engine, one, subscripts, is_target);
      if (one->is(Kind::Address) && !engine.is_python()) {
        const bool picks_memory = at->is(Kind::Parameter) && actual_of(at)->is(Kind::Integer) &&
                                  reach_of(engine, one).memory() != 0;
        return dereference(engine, advanced(engine, one, picks_memory ? pin(at) : at), where);
      }
      const bool is_other_memory =
          !engine.is_python() && one->kind <= Kind::Parameter && one->type != Name::List;
      if (is_other_memory && place->entries.empty()) return values.unknown();
      const Value container = one->is(Kind::Address) ? container_place(engine, one) : place;
      if (load(engine, container)->is(Shape::Object)) {
        if (is_target && engine.is_python()) return one;  // whose `__setitem__` is not followed
        return overloaded(engine, container, engine.is_python() ? "__getitem__" : "operator[]",
                          subscripts, where);
      }
      // The subscript of a Triton kernel is its grid.
      if (one->is(Kind::Partial) || one->is(Kind::Closure)) return one;
      const Value part = part_place(engine, container, {subscript_key, at});
      const bool is_new_list = one->is(Kind::Address) && at->is(Operator::Slice) && !is_target;
      return is_new_list ? allocate(engine, load(engine, part)) : part;
    });
  });
}

Value advanced(Engine& engine, Value address, Value count) {
  if (!ends_in_subscript(address)) return address;
  EntryList steps(address->entries.begin(), address->entries.end());
  const Value sum = apply(engine.values, Operator::Add, steps.back().value, count);
  steps.back().value =
      sum->is_constant() || engine.values.keeps_numbers ? sum : engine.values.unknown(Name::Int);
  return same(steps.back().value, address->entries.back().value)
             ? address
             : engine.values.with_entries(address, steps);
}

Value container_place(Engine& engine, Value value) {
  if (!value->reach.cells) return value;
  return engine.values.map(value, [&](Value place) {
    const Value held = place->is(Kind::Reference) ? load(engine, place) : place;
    if (!any_case(held, [](Value one) { return one->is(Kind::Address); })) return place;
    return engine.values.map(held, [&](Value one) {
      if (!one->is(Kind::Address)) return one;
      const std::size_t count = one->entries.size() - (ends_in_subscript(one) ? 1 : 0);
      return as_kind(engine.values, one, Kind::Reference, one->entries.first(count));
    });
  });
}

Value allocate(Engine& engine, Value content) {
  return engine.values.make({.kind = Kind::Address, .number = engine.store.allocate(1, content)});
}

Value new_tensor(Engine& engine, Value metadata) {
  const CellId data = engine.store.allocate(1, engine.values.aggregate(Shape::Buffer, {}, true));
  // In a loop it stands for the tensors of many passes.
  const Certainty certainty = engine.open_loops > 0 ? Certainty::Doubtful : Certainty::Certain;
  return engine.values.make({.kind = Kind::Memory,
                             .access = {.certainty = certainty, .is_argument = false},
                             .type = Name::Tensor,
                             .number = data},
                            {metadata});
}

Value in_form(Engine& engine, Value value, Form form) {
  Values& values = engine.values;
  return values.map(engine.is_python() ? contents(engine, value) : value, [&](Value one) {
    if (one->is(Kind::Memory) && one->access.is_argument) return with_form(values, one, form);
    if (one->is(Kind::Memory)) {
      const Entry anywhere{subscript_key,
                           one->access.is_view ? values.unknown(Name::Int) : values.integer(0)};
      return engine.is_python() ? values.unknown()
                                : as_kind(values, one, Kind::Address, {&anywhere, 1});
    }
    if (!one->is_sequence())
      return one->is(Kind::Aggregate) && engine.is_python() ? allocate(engine, one) : one;
    EntryList elements(one->entries.begin(), one->entries.end());
    for (Entry& element : elements) element.value = in_form(engine, element.value, form);
    return values.with_entries(one, elements);
  });
}

Value view_of(Engine& engine, Value tensor, Value metadata, Certainty most) {
  if (!tensor->is(Kind::Memory)) return new_tensor(engine, metadata);
  Term view = *tensor;
  view.access.is_view = view.access.is_strided = true;
  view.access.certainty = std::min(view.access.certainty, most);
  return view.is(Form::Tensor) ? engine.values.make(view, {metadata}) : engine.values.make(view);
}

}  // namespace schemacheck::analysis
