#include <algorithm>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

constexpr std::size_t max_external_name_bytes = 512;

/// Whether `owner.name` is a function of PyTorch's, and not a method of one of its objects.
bool is_torch_function(std::string_view owner, std::string_view name) {
  if (!owner.starts_with("torch.") || owner.starts_with("torch.ops.")) return false;
  return !is_common_word(name) || owner == "torch.library" || owner.starts_with("torch._custom_op");
}

/// Whether the attribute is one of a string, a dict or a function that the evaluator models.
bool is_plain_attribute(std::string_view name) {
  return name.ends_with("strip") || name.ends_with("split") || name.starts_with("remove") ||
         is_one_of(name, {"__name__", "format", "get", "items", "keys", "lower", "partition",
                          "replace", "upper", "values"});
}

/// A class's variables are not visible from the functions in it.
Variables* around_classes(Variables* scope) {
  while (scope->owner.is(Kind::Class)) scope = scope->parent;
  return scope;
}

}  // namespace

Value Objects::attribute(Value owner, std::string_view name, Location where) {
  owner = heap_.peek(owner);
  if (const auto* lazy = as<Lazy>(owner)) {
    return defer([=, this] { return attribute(heap_.force(owner), name, where); },
                 lazy->may_register || heap_.relevance.of_word(name), where);
  }
  const Budget::Descent descent(heap_.budget);
  Value found = nullptr;
  if (!descent) return heap_.unknown(where);
  if (const auto* choice = as<Union>(owner)) {
    for (const Value one : choice->values) {
      if (!is<None>(one)) found = heap_.merge(found, attribute(one, name, where));
    }
  } else if (const auto* package = as<Package>(owner)) {
    const auto member = [=, this] {
      return run_.scopes.package_member(*package->symbol, name, where);
    };
    return defer(member, heap_.relevance.of_word(name), where);
  } else if (const auto* external = as<External>(owner)) {
    // The methods of a library or an operator from outside need their object.
    if (is_registering_word(name) && !is_torch_function(external->name, name)) {
      return heap_.make(Method{owner, name}, where);
    }
    if (external->name.size() > max_external_name_bytes) return heap_.unknown(where);
    External inner = *external;
    inner.name.append(".").append(name);
    return heap_.make(std::move(inner), where);
  } else if (const auto* instance = as<Instance>(owner)) {
    found = instance->attributes->own(name);
    if (found == nullptr)
      found = bound(member_of(instance->type, name), owner, instance->type, where);
    if (found == nullptr) found = inherited_attribute(owner, name, where);
  } else if (is<Class>(owner)) {
    found = bound(member_of(owner, name), nullptr, owner, where);
  } else if (const auto* library = as<LibraryObject>(owner); library != nullptr && name == "ns") {
    const LibraryNamespace& space = library->space;
    const Gap gap = space.kind == LibraryNamespace::Kind::FromBuild ? Gap::FromBuild : Gap::Unknown;
    const bool is_literal = space.kind == LibraryNamespace::Kind::Literal;
    found = heap_.make(
        is_literal ? Text{placed_text(space.name, space.where)} : gap_text(gap, where), where);
  } else if (is<OperatorObject>(owner) && is_one_of(name, {"_opoverload", "default"})) {
    found = owner;
  } else if (const auto* unknown = as<Unknown>(owner);
             unknown != nullptr && !is_registering_word(name)) {
    found = heap_.derived({&owner, 1}, where);
    as<Unknown>(found)->name = name;
    if (unknown->distance == Unknown::Distance::Part && !is_plain_attribute(name)) {
      as<Unknown>(found)->distance = Unknown::Distance::Far;
    }
  }
  if (found == nullptr && is<Closure, Class>(owner)) found = function_attribute(owner, name, where);
  return found != nullptr ? found : heap_.make(Method{owner, name}, where);
}

Value Objects::member_of(Value type, std::string_view name) {
  const Budget::Descent descent(heap_.budget);
  const auto* own = as<Class>(heap_.relevance.of(type) ? heap_.force(type) : heap_.peek(type));
  if (own == nullptr || !descent) return nullptr;
  Value member = own->members->own(name);
  for (const Value base : own->bases) {
    if (member == nullptr) member = member_of(base, name);
  }
  return member;
}

/// Looks an attribute up in an external base class, such as `Library`.
Value Objects::inherited_attribute(Value object, std::string_view name, Location where) {
  const Instance& instance = *as<Instance>(object);
  if (const Value base = instance.attributes->own(base_object)) return attribute(base, name, where);
  for (const Value base : as<Class>(instance.type)->bases) {
    if (name == "__init__" && is<External>(base) && heap_.relevance.of(base)) {
      return heap_.make(Partial{heap_.make(Method{object, base_object}, where), {{{base, where}}}},
                        where);
    }
  }
  return nullptr;
}

/// `receiver` is null for an attribute of the class itself.
Value Objects::bound(Value member, Value receiver, Value type, Location where) {
  const auto* method = as<Closure>(heap_.peek(member));
  if (method == nullptr || method->receives == Closure::Receives::Nothing) return member;
  if (method->receives == Closure::Receives::Class) receiver = type;
  if (receiver == nullptr) return member;
  const Arguments self{{{receiver, where}}};
  if (method->receives == Closure::Receives::Property) return run_.calls.call(member, self, where);
  return heap_.make(Partial{member, self}, where);
}

Value Objects::function_attribute(Value function, std::string_view name, Location where) {
  auto* const closure = as<Closure>(function);
  const Variables& home = closure != nullptr ? *closure->scope : *as<Class>(function)->members;
  const Syntax node = closure != nullptr ? closure->node : home.owner;
  if (closure != nullptr) {
    if (const Value assigned = closure->attributes->own(name)) return assigned;
    if (name == "__annotations__") closure->has_edited_hints = true;
    if (closure->wrapped != nullptr) {
      return name == "__wrapped__" ? closure->wrapped : attribute(closure->wrapped, name, where);
    }
  }
  if (name != "__name__" || node.is(Kind::Lambda)) return nullptr;
  const Location spelt = home.module->locate(node.name());
  return heap_.make(Text{placed_text(node.name().text(), spelt)}, spelt);
}

void Objects::set_attribute(Value owner, std::string_view name, Value value) {
  owner = heap_.peek(owner);
  if (const auto* instance = as<Instance>(owner)) paths_.assign(*instance->attributes, name, value);
  if (const auto* type = as<Class>(owner)) paths_.assign(*type->members, name, value);
  if (auto* closure = as<Closure>(owner)) {
    paths_.assign(*closure->attributes, name, value);
    if (is_one_of(name, {"__annotations__", "__signature__", "__defaults__"})) {
      closure->has_edited_hints = true;
    }
  }
}

Value Objects::make_closure(Syntax definition) {
  Closure closure{definition, around_classes(frame_.variables), heap_.make_variables()};
  for (const Syntax parameter : definition.parameters()) {
    closure.defaults.push_back(
        parameter.default_value() ? run_.expressions.evaluate(parameter.default_value()) : nullptr);
  }
  if (frame_.variables->owner.is(Kind::Class)) closure.owner = frame_.function;
  const Value made = heap_.make(std::move(closure), locate(definition));
  if (&module() == &run_.root && !run_.is_silent()) closures_.push_back(made);
  return made;
}

Value Objects::make_class(Syntax definition) {
  Variables* const members = heap_.make_variables({&module(), frame_.variables, definition});
  Class type{members, {}};
  for (const Argument& base : run_.binder.evaluate_arguments(definition.bases()).positional) {
    type.bases.push_back(base.value);
  }
  const Value made = heap_.make(std::move(type), locate(definition.name()));
  const Override frame(frame_, Frame{members, made, nullptr, frame_.defers_calls});
  run_.statements.execute_block(definition.body());
  return made;
}

void Objects::define(Syntax definition) {
  std::vector<Argument> decorators;
  for (const Syntax decorator : definition.decorators()) {
    const Override inside(frame_.is_in_decorator, true);
    decorators.push_back({run_.expressions.evaluate(decorator), locate(decorator)});
  }
  Value value = definition.is(Kind::Def) ? make_closure(definition) : make_class(definition);
  for (auto decorator = decorators.rbegin(); decorator != decorators.rend(); ++decorator) {
    value = decorate(decorator->value, value, decorator->where);
  }
  run_.scopes.bind(definition.name().text(), value);
}

/// An unresolved decorator is assumed to return the function, perhaps with another signature.
Value Objects::decorate(Value decorator, Value target, Location where) {
  const Location name = is<Closure>(target) ? locate(as<Closure>(target)->node.name()) : where;
  const Value result = run_.calls.call_at(where, decorator, {{{target, name}}});
  const auto keep = [this, target](Value decorated) {
    if (!is<Unknown, External>(decorated) || external_name(decorated).starts_with("torch.ops.")) {
      return decorated;
    }
    const Value kept = heap_.force(target);
    if (!is<Closure>(kept)) return kept;
    Closure disguised = *as<Closure>(kept);
    disguised.is_disguised = true;
    return heap_.make(std::move(disguised), kept->where);
  };
  if (!is<Lazy>(result)) return keep(result);
  return defer([=, this] { return keep(heap_.force(result)); }, heap_.relevance.of(target), where);
}

/// Runs the constructor of an external base class, which is the first argument.
void Objects::initialize_base(Value object, Arguments arguments, Location where) {
  const Value base = arguments.positional.front().value;
  arguments.positional.erase(arguments.positional.begin());
  set_attribute(object, base_object, run_.calls.call(base, arguments, where));
}

Value Objects::instantiate(Value type, const Arguments& arguments, Location where) {
  Variables& attributes = *heap_.make_variables();
  const Value instance = heap_.make(Instance{type, &attributes}, where);
  if (const Value initializer = attribute(instance, "__init__", where); is<Partial>(initializer)) {
    run_.calls.call(initializer, arguments, where);
    return instance;
  }
  // A dataclass or a named tuple takes its fields in order.
  std::size_t position = 0;
  for (const Syntax field : as<Class>(type)->members->owner.body().children()) {
    if (!field.is(Kind::Annotated)) continue;
    const Argument argument = arguments.at(position++, field.target().text());
    if (argument) attributes.values.add(field.target().text()) = argument.value;
  }
  if (const Value finisher = member_of(type, "__post_init__")) {
    run_.calls.call(bound(finisher, instance, type, where), {}, where);
  }
  return instance;
}

}  // namespace schemacheck::registration::python::evaluator
