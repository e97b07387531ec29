#include "analysis/formulas.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/calls.hpp"
#include "analysis/constants.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/places.hpp"
#include "analysis/primitives.hpp"

namespace schemacheck::analysis {
namespace {

constexpr int max_depth = 4;

const ir::Node* site_of(Values& values, const Call& call) {
  return values.keep(ir::Node{.where = call.where, .name = call.name});
}

/// An entry for each parameter. That of a variadic one is a tuple, which keeps its keywords.
std::optional<EntryList> bind_formula(Engine& engine, const models::Model& model,
                                      const Call& call) {
  Values& values = engine.values;
  EntryList entries(model.parameters.size());
  EntryList rest;
  bool is_counted = !call.is_open;
  for (std::size_t argument = 0; argument < call.arguments.size(); ++argument) {
    const auto [given, keyword] = call.arguments[argument];
    const std::size_t at = parameter_of(model, call, argument);
    if (at == entries.size()) return std::nullopt;
    const Value value = frozen(engine, given);
    is_counted |= keyword == spread_keyword;
    if (!model.parameters[at].is_variadic) entries[at].value = value;
    if (model.parameters[at].is_variadic)
      rest.push_back({keyword.empty() ? Key(rest.size()) : key_of(values.name(keyword)), value});
  }
  for (Entry& entry : entries) {
    const models::Parameter& parameter = model.parameters[&entry - entries.data()];
    if (parameter.is_variadic) entry.value = values.aggregate(Shape::Tuple, rest);
    if (entry.value != nullptr) continue;
    if (!parameter.default_text) return std::nullopt;
    const Value given = default_of(values, parameter);
    entry.value = given != nullptr ? given : values.none();
  }
  return is_counted ? std::optional(entries) : std::nullopt;
}

/// The position of a C++ iterator. Anything else stays.
Value position_of(Values& values, Value iterator) {
  return values.map(iterator, [](Value one) {
    return one->is(Kind::Address) && !one->entries.empty() &&
                   one->entries.back().key == subscript_key
               ? one->entries.back().value
               : one;
  });
}

/// Null unless the template argument names a type for certain. A bare name may be an alias.
Value named_dtype(Engine& engine, Value type) {
  const models::Models& models = engine.environment.models;
  if (type->is(Kind::Global))
    return type->frame->body->spelling(type->number).find("::") != std::string::npos ? type
                                                                                     : nullptr;
  if (!type->is(Kind::String)) return nullptr;
  const models::Overloads dtype = models.formulas(models.attribute(
      fmt::format("constant.{}", engine.values.text(static_cast<Name>(type->number)))));
  return dtype.empty() ? nullptr : engine.values.string(dtype[0]->metadata->word);
}

/// A formula takes a template argument last. `data_ptr<float>()` raises for any other dtype, and
/// `dtype<float>()` gives a value, which is otherwise null.
Value formula_with_type(Engine& engine, const ModelCall& bound) {
  const Value type = named_dtype(engine, bound.call.templates[0].value);
  Call typed = bound.call;
  typed.arguments.push_back({type != nullptr ? type : unknown_result(engine, bound.call)});
  const Value applied = applied_formula(engine, bound.overloads, typed, Name::Empty);
  if (applied == nullptr || !applied->is(Kind::Applied)) return nullptr;
  const models::Function function = applied->model->metadata->function;
  if (function == models::Function::Require && type != nullptr)
    raise(engine,
          !truth(engine.values, applied_formula(engine, bound.overloads, typed, Name::Bool)));
  return function == models::Function::Options || function == models::Function::Dtype ? applied
                                                                                      : nullptr;
}

}  // namespace

Value frozen(Engine& engine, Value value, int depth) {
  Values& values = engine.values;
  if (value->is(Kind::Unknown)) return values.symbol(value->type);
  if (value->is_scalar) return value;
  const Value held = contents(engine, value);
  return values.map(held, [&](Value one) {
    if (one->is(Form::Tensor) || (one->is_scalar && !one->is(Kind::Unknown))) return one;
    if (one->is(Shape::Box)) return frozen(engine, (*one)[0], depth);
    // An array may be longer than its initialiser, but hardly if that has several elements.
    const bool is_array = !engine.is_python() && one->is(Shape::List) && one->entries.size() > 1 &&
                          one->entries.back().key + 1 == one->entries.size();
    if (is_array) one = values.aggregate(Shape::List, one->entries);
    if (!one->is(Kind::Aggregate) || one->is(Shape::Object) || one->is_open || depth == max_depth)
      return values.symbol(one->type);
    EntryList entries(one->entries.begin(), one->entries.end());
    for (Entry& entry : entries) entry.value = frozen(engine, entry.value, depth + 1);
    return values.with_entries(one, entries);
  });
}

Value unknown_result(Engine& engine, const Call& call, Name type) {
  return engine.values.symbol(type, site_of(engine.values, call));
}

Value applied_formula(Engine& engine, const models::Overloads& models, const Call& call,
                      Name type) {
  for (const models::Model* model : engine.environment.models.formulas(models)) {
    const std::optional<EntryList> entries = bind_formula(engine, *model, call);
    if (!entries) continue;
    Term term{.kind = Kind::Applied, .type = type, .node = site_of(engine.values, call)};
    term.model = model;
    return engine.values.make(term, *entries);
  }
  return nullptr;
}

Value metadata_of(Engine& engine, const ModelCall& bound) {
  if (!engine.values.keeps_numbers) return engine.values.symbol();
  const Value applied = applied_formula(engine, bound.overloads, bound.call, Name::Empty);
  return applied != nullptr ? applied : unknown_result(engine, bound.call);
}

Value formula_result(Engine& engine, const ModelCall& bound) {
  using models::Primitive;
  const models::Model& model = bound.model;
  if (!bound.call.templates.empty() && bound.call.arguments.size() <= 1) {
    if (const Value typed = formula_with_type(engine, bound)) return typed;
  }
  const bool is_views = model.has(Primitive::Views);
  if ((model.result && !is_views && !model.has(Primitive::Measure) &&
       !model.has(Primitive::MayAlias)) ||
      model.has(Primitive::Modify))
    return nullptr;
  // The items of a scalar that is a list count as integers.
  const Name type =
      is_views || model.type == "Tensor" ? Name::Empty : engine.values.name(model.type);
  const Value applied = applied_formula(engine, bound.overloads, bound.call, type);
  if (applied == nullptr)
    return model.result || model.type == "Tensor" ? nullptr
                                                  : unknown_result(engine, bound.call, type);
  if (!applied->is(Kind::Applied)) return nullptr;
  const models::Function function = applied->model->metadata->function;
  if (function == models::Function::Require) raise(engine, !truth(engine.values, applied));
  if (function == models::Function::Item) engine.domain.note_size(applied);
  if (function == models::Function::Dispatch) engine.domain.observe(applied);
  if (function == models::Function::Dispatch && bound.called != nullptr) return bound.called;
  return model.type == "Tensor" ? new_tensor(engine, applied) : applied;
}

bool modify_by_formula(Engine& engine, const ModelCall& bound) {
  Call call = bound.call;
  const auto iterator_at = [&](std::size_t at) { return load(engine, call.arguments[at].value); };
  if (call.arguments.size() == 4) {
    call.arguments[2] = {items_between(engine, iterator_at(2), iterator_at(3)), "items"};
    call.arguments.pop_back();
  }
  for (std::size_t at = 1; at < call.arguments.size() && !engine.is_python(); ++at)
    call.arguments[at].value = position_of(engine.values, iterator_at(at));
  const Value place = container_place(engine, call.arguments[0].value);
  const Value old = load(engine, place);
  const bool has_only_numbers =
      old->type == Name::List && old->reach.memory() == 0 && !old->reach.cells;
  const Value changed =
      has_only_numbers ? applied_formula(engine, bound.overloads, call, Name::List) : nullptr;
  if (changed != nullptr) store(engine, place, changed, call.where);
  return changed != nullptr;
}

void make_object(Engine& engine, Value place) {
  if (!engine.values.keeps_numbers || !place->is(Kind::Reference)) return;
  const Value held = load(engine, place);
  if (held->is(Kind::Deferred) && held->entries.size() > 1)
    store(engine, place, force(engine, held), {});
}

Value items_between(Engine& engine, Value first, Value last) {
  Values& values = engine.values;
  if (first->is_scalar || (last->is_scalar && last->type != Name::Int))
    return values.unknown(Name::List);
  const Value start = position_of(values, first);
  const Value end =
      last->is_scalar ? apply(values, Operator::Add, start, last) : position_of(values, last);
  const Value slice = operation(values, Operator::Slice, Name::Empty, {start, end, values.none()});
  return values.make(
      {.kind = Kind::Operation, .detail = ir::detail(Operator::Item), .type = Name::List},
      {frozen(engine, contents(engine, first)), slice});
}

bool acts_as_tensor(Engine& engine, Value object, std::string_view member, bool is_attribute) {
  const bool is_undefined = object->is(Kind::None) && !engine.is_python() && member == "defined";
  if (!engine.values.keeps_numbers || !object->is_scalar || object->type != Name::Empty ||
      (object->is_constant() && !is_undefined))
    return false;
  const models::Models& models = engine.environment.models;
  const std::string name = fmt::format("Tensor.{}", member);
  const models::Overloads found = is_attribute ? models.attribute(name) : models.function(name);
  return !found.empty() && !models.formulas(found).empty();
}

bool counts_dimensions(Value value) {
  if (value->is(ir::Operator::Length)) return true;
  if (value->is(Kind::Applied))
    return value->model->metadata && value->model->metadata->function == models::Function::Length;
  return value->is(Kind::Operation) && !value->is(ir::Operator::Item) &&
         std::ranges::any_of(value->entries, counts_dimensions, &Entry::value);
}

}  // namespace schemacheck::analysis
