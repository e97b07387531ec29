#include <algorithm>

#include <fmt/format.h>

#include "analysis/aggregates.hpp"
#include "analysis/calls.hpp"
#include "analysis/effects.hpp"
#include "analysis/evaluate.hpp"
#include "analysis/formulas.hpp"
#include "analysis/places.hpp"

namespace schemacheck::analysis {
namespace {

/// More classes than this with a method of one name say nothing about a call of it.
constexpr std::size_t max_namesakes = 64;
constexpr std::size_t steps_for_constructor = 3000;

models::Overloads method_model(Engine& engine, std::string_view type, std::string_view name) {
  if (type.empty()) return {};
  const Key key = static_cast<Key>(engine.values.name(type));
  const auto [known, is_new] = engine.method_models.try_emplace(
      std::uint64_t{key} << 32U | static_cast<Key>(engine.values.name(name)));
  if (is_new) known->second = engine.environment.models.function(fmt::format("{}.{}", type, name));
  return known->second;
}

/// A guess: nothing else has methods such as `copy_` and `new_empty`.
bool is_only_of_tensors(std::string_view method) {
  return method.ends_with('_') || method.starts_with("new_");
}

/// The `Global` of an object's class, or null.
Value class_of(Engine& engine, Value object) {
  Value type = object->is(Shape::Object) ? object->find(class_key) : nullptr;
  if (type != nullptr && !type->is(Kind::Global)) {
    const Value written = written_class(engine, object);
    if (written->is(Kind::Global) && resolve(engine, written).is_class) return written;
    const Value made = contents(engine, force(engine, type));
    type = made->is(Shape::Object) ? made->find(class_key) : nullptr;
  }
  return type != nullptr && type->is(Kind::Global) ? type : nullptr;
}

/// What `this` or `self` is for a place or a value.
Value self_of(Engine& engine, Value object) {
  return object->is(Kind::Address) ? object : address_of(engine, object);
}

std::optional<Value> call_in_class(Engine& engine, Value type, Value object, const Call& given) {
  if (type == nullptr || !type->is(Kind::Global)) return std::nullopt;
  const ir::Functions& methods = type->frame->body->methods(type->number, given.name);
  if (methods.empty()) return std::nullopt;
  Call call = given;
  EntryList templates(call.templates.begin(), call.templates.end());
  templates.push_back({class_key, engine.values.aggregate(Shape::Tuple, type->entries)});
  call.templates = templates;
  return enter_any(engine, methods, call, self_of(engine, object));
}

/// For an object whose class is not known, the method is guessed from its name alone.
std::optional<Value> call_by_name(Engine& engine, Value object, Value held, const Call& call) {
  const models::Overloads model = method_model(engine, "any", call.name);
  const bool is_decided = !model.empty() && (model[0]->result || held->is(Kind::Memory));
  if (!is_decided && !engine.is_python()) {
    const ir::Functions& namesakes = engine.body().namesakes(call.name);
    const std::optional<Value> result =
        namesakes.size() <= max_namesakes && !namesakes.empty()
            ? enter_any(engine, namesakes, call, self_of(engine, object))
            : std::nullopt;
    if (result) return result;
  }
  if (!model.empty()) return call_model(engine, model, call.with_first(object));
  const models::Overloads of_tensor = held->is_scalar && is_only_of_tensors(call.name)
                                          ? method_model(engine, "Tensor", call.name)
                                          : models::Overloads();
  if (!of_tensor.empty()) return call_model(engine, of_tensor, call.with_first(object));
  return std::nullopt;
}

std::optional<Value> call_on_declared_type(Engine& engine, Value object, const Call& call,
                                           Value type) {
  type = type != nullptr ? force(engine, type) : nullptr;
  if (type == nullptr || !type->is(Kind::Global)) return std::nullopt;
  // The object may be of a derived class, so the call is guessed from its name.
  if (std::ranges::any_of(type->frame->body->methods(type->number, call.name),
                          &semantic::Function::is_virtual))
    return std::nullopt;
  if (const std::optional<Value> result = call_in_class(engine, type, object, call)) return result;
  for (const std::string& name : resolve(engine, type).externals) {
    const models::Overloads model = method_model(engine, name, call.name);
    if (!model.empty()) return call_model(engine, model, call.with_first(object));
  }
  return std::nullopt;
}

/// A guess: the only method of that name in the module, if it takes these arguments.
void guess_python_method(Engine& engine, const Call& call) {
  const ir::Functions& namesakes = engine.body().namesakes(call.name);
  if (namesakes.size() != 1 || engine.values.keeps_numbers) return;
  const std::vector<semantic::Parameter>& parameters = namesakes[0]->parameters;
  const auto is_taken = [&](const Passed& passed) {
    return passed.keyword.empty() ||
           std::ranges::count(parameters, passed.keyword, &semantic::Parameter::name) > 0;
  };
  // A method that calls a namesake passes the call on to another class.
  if (call.positional_count() < parameters.size() &&
      std::ranges::all_of(call.arguments, is_taken) &&
      ir::body_of(engine.environment.clock, *namesakes[0]) != &engine.body())
    engine.only_if(engine.values.arbitrary(),
                   [&] { enter_any(engine, namesakes, call, engine.values.unknown()); });
}

/// `held` is the content of `object`, which is a place, a Python object or a value.
Value call_on(Engine& engine, Value object, Value held, const Call& call, Value type) {
  Values& values = engine.values;
  if (acts_as_tensor(engine, held, call.name, false))
    return call_model(engine, method_model(engine, "Tensor", call.name), call.with_first(held));
  // Such a call is ill-formed, so it stands in the arm of a template that is not taken.
  const bool is_flag = held->is(Kind::Integer) && held->type == Name::Bool && call.is_forced;
  if (engine.is_python() ? held->is(Kind::None) : is_flag)
    return raise(engine, Condition::Always), values.undefined();
  if (held->is(Kind::None) && method_model(engine, "any", call.name).empty())
    return call_unknown(engine, call.with_first(object));
  if (held->is(Kind::Global) && resolve(engine, held).op)
    return call.name == "typed" ? held : call_value(engine, held, call);
  if (const std::optional<Value> result = call_own_method(engine, object, call)) return *result;
  if (held->is(Shape::Object)) {
    if (const Value member = held->find(key_of(values.name(call.name))))
      return call_value(engine, member, call);
  }
  for (const std::string_view name :
       {held->is(Kind::Global) ? type_name(engine, held) : values.text(held->type),
        kind_name(held)}) {
    const models::Overloads model = method_model(engine, name, call.name);
    if (!model.empty()) return call_model(engine, model, call.with_first(object));
  }
  if (held->type == Name::Tensor) {
    const models::Overloads model = method_model(engine, "any", call.name);
    return model.empty() ? call_unknown(engine, call.with_first(held))
                         : call_model(engine, model, call.with_first(object));
  }
  std::optional<Value> result = call_on_declared_type(engine, object, call, type);
  if (!result) result = call_by_name(engine, object, held, call);
  if (!result && engine.is_python() && held->is_scalar) guess_python_method(engine, call);
  return result ? *result : call_unknown(engine, call.with_first(object));
}

bool is_copy(Engine& engine, Value type, const Call& call) {
  if (engine.is_python() || call.arguments.size() != 1) return false;
  const Value source = load(engine, call.arguments[0].value);
  if (!source->is(Shape::Object)) return false;
  const ir::Target& target = resolve(engine, type);
  if (const Value other = class_of(engine, source);
      other != nullptr && resolve(engine, other).is_class)
    return !target.is_class || (resolve(engine, other).fields == target.fields &&
                                resolve(engine, other).functions == target.functions);
  return !target.is_class || std::ranges::any_of(target.fields, [&](const std::string& name) {
    return source->find(key_of(engine.values.name(name))) != nullptr;
  });
}

/// Inner braces fill the class that the field is declared with.
Value as_field(Engine& engine, Value type, std::string_view name, Value given, const Call& outer) {
  if (engine.is_python() || !type->is(Kind::Global) || !given->is(Shape::List) || given->is_open ||
      given->reach.memory() == 0)
    return given;
  const Value declared = force(engine, member_of(engine, type, name));
  if (!declared->is(Kind::Global) || !resolve(engine, declared).is_class) return given;
  Call inner = outer.nested(name);
  inner.has_braces = true;
  for (const Entry& element : given->entries) inner.arguments.push_back({element.value});
  return construct(engine, declared, inner);
}

}  // namespace

Value written_class(Engine& engine, Value object) {
  Value type = object->is(Shape::Object) ? object->find(class_key) : object;
  if (type == nullptr) return engine.values.unknown();
  type = pin(type);
  if (type->is(Kind::Deferred) && type->node->operand().op != ir::Op::Method) return (*type)[0];

  return type->is(Kind::Global) && object->is(Shape::Object) ? type : engine.values.unknown();
}

std::string_view kind_name(Value value) {
  if (value->is(Shape::Dict)) return "dict";
  if (value->is(Form::Accessor) || value->is(Form::Row)) return "accessor";
  return value->is(Form::Pointer) || value->is(Form::Element) ? "pointer" : "";
}

bool has_plain_model(Engine& engine, Value object, std::string_view name) {
  return any_case(
      engine.is_python() ? contents(engine, object) : load(engine, object), [&](Value held) {
        if (held->type == Name::Tensor || (held->is_opaque() && is_only_of_tensors(name)))
          return true;
        if (held->type == Name::Bool && engine.open_forces > 0) return true;
        if (acts_as_tensor(engine, held, name, false)) return true;
        if (held->is(Kind::Deferred) || held->is(Shape::Object))
          return engine.domain.follows_values();
        const models::Overloads guessed = method_model(engine, "any", name);
        return !method_model(engine, engine.values.text(held->type), name).empty() ||
               !method_model(engine, kind_name(held), name).empty() ||
               (!guessed.empty() && guessed[0]->result);
      });
}

Value call_method(Engine& engine, Value object, const Call& given, Value type) {
  Call call = given;
  call.is_forced |= engine.open_forces > 0;
  return engine.each_case(object, [&](Value place) {
    if (place->is(Kind::Memory)) return call_on(engine, place, place, call, type);
    Value held = engine.is_python() ? contents(engine, place) : load(engine, place);
    const bool is_typed = held->type != Name::Empty && held->type != Name::Bool;
    if (held->is_scalar && !is_typed &&
        !(held->is(Kind::Parameter) && !method_model(engine, "any", call.name).empty())) {
      const Value forced = force(engine, held);
      // The object is made once, so that it keeps what its methods put into it.
      if (!forced->is_scalar && place->is(Kind::Reference))
        store(engine, place, forced, call.where);
      if (!forced->is_scalar && !place->is(Kind::Reference))
        return call_method(engine, forced, call, type);
      held = forced;
    }

    return engine.each_case(held, [&](Value one) {
      return call_on(engine, place->is(Kind::Reference) || place->is(Kind::Address) ? place : one,
                     one, call, type);
    });
  });
}

Value call_static(Engine& engine, Value object, const Call& call, Value type) {
  return engine.each_case(
      type != nullptr ? force(engine, type) : engine.values.unknown(), [&](Value one) {
        if (const std::optional<Value> result = call_in_class(engine, one, object, call))
          return *result;
        const bool is_class = one->is(Kind::Global) && resolve(engine, one).is_class;
        return call_member(
            engine, is_class ? member_of(engine, one, call.name) : engine.values.unknown(), call);
      });
}

Value call_member(Engine& engine, Value member, const Call& call) {
  return engine.each_case(force(engine, member), [&](Value one) {
    const models::Overloads model = method_model(engine, "any", call.name);
    const bool is_known = !one->is_scalar || one->is(Kind::Global);
    // A constructor, such as that of a nested class, takes no object.
    if (!model.empty() && (call.has_braces || !model[0]->actions.empty())) {
      // The model also holds for a library whose source is in the project.
      const Value result = call_model(engine, model, call);
      if (!one->is(Kind::Global) || !resolve(engine, one).is_class) return result;
    }
    if (is_known) return call_value(engine, one, call);
    if (call.has_braces) return construct(engine, engine.values.unknown(), call);
    const std::optional<Value> result =
        enter_any(engine, engine.body().namesakes(call.name), call, engine.values.unknown());
    return result ? *result : call_unknown(engine, call);
  });
}

std::optional<Value> call_own_method(Engine& engine, Value object, const Call& call) {
  const Value held = engine.is_python() ? contents(engine, object) : load(engine, object);
  return call_in_class(engine, class_of(engine, held), object, call);
}

Call as_member(const Call& call, Values& values) {
  Call member = call;
  member.templates = {values.keep(Entry{class_key, values.aggregate(Shape::Tuple, call.templates)}),
                      1};
  return member;
}

Value construct(Engine& engine, Value type, const Call& call) {
  Values& values = engine.values;
  static const ir::Target unknown;
  const ir::Target& target = type->is(Kind::Global) ? resolve(engine, type) : unknown;
  if (type->is(Kind::Global) && is_copy(engine, type, call))
    return load(engine, call.arguments[0].value);
  EntryList fields;
  if (target.is_class) fields.push_back({class_key, type});
  if (target.is_class && call.arguments.empty() && !engine.is_python() && !values.keeps_numbers)
    fields.push_back({rest_key, values.none()});
  const auto finish = [&](Value object) {
    if (engine.is_python()) return object->is(Kind::Address) ? object : allocate(engine, object);
    const Value made = contents(engine, object);
    destroy(engine, made, call.where);  // it may be a temporary, or the member of another
    return made;
  };
  if (!target.functions.empty()) {
    const Value object = allocate(engine, values.aggregate(Shape::Object, fields, true));
    // The constructors of a template's specialisations may each call all the others.
    const std::size_t limit = engine.limit;
    if (!engine.is_python()) engine.limit = std::min(limit, engine.steps + steps_for_constructor);
    const bool has_run =
        enter_any(engine, target.functions, as_member(call, values), object).has_value();
    engine.limit = limit;
    if (has_run) return finish(object);
  }
  // Parentheses do not fill members, so an object may hide the name of its class.
  if (!call.has_braces && !call.arguments.empty() &&
      (!target.functions.empty() || call.arguments.size() > target.fields.size())) {
    call_unknown(engine, call);
    return finish(values.aggregate(Shape::Object, fields, true));
  }
  bool has_positions = false;
  for (const Passed& passed : call.arguments) {
    const auto position = static_cast<Key>(&passed - call.arguments.data());
    const std::string_view name = !passed.keyword.empty() ? passed.keyword
                                  : position < target.fields.size()
                                      ? std::string_view(target.fields[position])
                                      : std::string_view();
    has_positions |= name.empty();
    const Value given = load(engine, passed.value);
    fields.push_back({name.empty() ? position : key_of(values.name(name)),
                      name.empty() ? given : as_field(engine, type, name, given, call)});
  }
  return finish(values.aggregate(has_positions ? Shape::Tuple : Shape::Object, fields, true));
}

Value member_at(Engine& engine, Value object, std::size_t position) {
  const Value type =
      object->reach.memory() != 0 || object->reach.cells ? class_of(engine, object) : nullptr;
  if (type == nullptr || position >= resolve(engine, type).fields.size())
    return doubted(engine.values, blurred(engine.values, any_element(engine.values, object)));
  return part_of(engine.values, object,
                 {key_of(engine.values.name(resolve(engine, type).fields[position]))});
}

void destroy(Engine& engine, Value place, support::Location where) {
  const Value held = load(engine, place);
  if (held->is(Shape::Object) && engine.domain.matters(reach_of(engine, held)))
    call_own_method(engine, held, {.where = where, .name = "~"});
}

}  // namespace schemacheck::analysis
