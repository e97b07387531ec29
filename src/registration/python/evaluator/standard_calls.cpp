#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "semantic/python/decorators.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// Whether the result of a call is known by the function's name, as a decorator or a type is.
bool has_named_result(std::string_view name) {
  return is_one_of(name.substr(0, name.find('.')),
                   {"torch", "functools", "contextlib", "typing", "abc"}) &&
         !name.starts_with("torch.ops.");
}

std::vector<Value> values_of(const Arguments& arguments) {
  std::vector<Value> values;
  for (const Argument& argument : arguments.positional) values.push_back(argument.value);
  return values;
}

}  // namespace

Value StandardLibrary::call_external(Value callee, const Arguments& arguments, Location where) {
  const std::string_view name = external_name(callee);
  if (const Value result = call_function_tool(name, arguments, where)) return result;
  if (name.starts_with("builtins.")) {
    if (const Value result = call_reflection(last_name(name), arguments, where)) return result;
    return heap_.strictly(
        values_of(arguments), where, [=, this](const std::vector<Value>& operands) {
          const Value result = call_builtin(heap_, last_name(name), arguments, where);
          return result != nullptr ? result : heap_.derived(operands, where);
        });
  }
  const Value first = arguments.at(0).value;
  if (name == "typing.cast" && arguments.at(1)) return arguments.at(1).value;
  if (is_one_of(name, {"textwrap.dedent", "inspect.cleandoc", "sys.intern"}) && first != nullptr) {
    return first;
  }
  const bool is_device = name == "torch.device" && !arguments.at(1, "index");
  if (has_named_result(name) && !is_device && !name.ends_with("()()")) {
    const bool decorates = semantic::python::keeps_signature(name.substr(0, name.find('('))) &&
                           arguments.positional.size() == 1 &&
                           is<Closure, Lazy, OperatorObject>(first);
    // A lazy argument is the decorated function only if the callee is the result of a decorator
    // factory.
    if (decorates && (!is<Lazy>(first) || name.ends_with(')'))) return first;
    return heap_.make(External{std::string(name) + "()"}, where);
  }
  return call_unresolved(callee, arguments, where);
}

Value StandardLibrary::call_function_tool(std::string_view name, const Arguments& arguments,
                                          Location where) {
  if (arguments.positional.empty()) return nullptr;
  const Value first = arguments.positional.front().value;
  if (name == "functools.partial") {
    Arguments rest = arguments;
    rest.positional.erase(rest.positional.begin());
    return heap_.make(Partial{first, std::move(rest)}, where);
  }
  if (name == "functools.wraps") {
    const Value update = heap_.make(External{"functools.update_wrapper"}, where);
    return heap_.make(Partial{update, {.keywords = {{first, where, "wrapped"}}}}, where);
  }
  auto* const closure = as<Closure>(first);
  if (name == "functools.update_wrapper") {
    if (closure != nullptr) closure->wrapped = arguments.at(1, "wrapped").value;
    return first;
  }
  using enum Closure::Receives;
  const auto receives = name == "builtins.staticmethod"  ? Nothing
                        : name == "builtins.classmethod" ? Class
                        : name == "builtins.property" || name == "functools.cached_property"
                            ? Property
                            : Instance;
  if (receives == Instance) return nullptr;
  if (closure != nullptr) closure->receives = receives;
  return first;
}

Value StandardLibrary::call_reflection(std::string_view name, const Arguments& arguments,
                                       Location where) {
  if (name == "super" && run_.function() != nullptr && is<Class>(run_.function()->owner)) {
    const auto* self =
        as<Instance>(frame_.variables->own(run_.function()->node.parameters()[0].name().text()));
    if (self == nullptr) return nullptr;
    const Class& type = *as<Class>(run_.function()->owner);
    Variables* const none =
        heap_.make_variables({&module(), type.members->parent, type.members->owner});
    return heap_.make(Instance{heap_.make(Class{none, type.bases}, where), self->attributes},
                      where);
  }
  if (!is_one_of(name, {"getattr", "hasattr", "setattr"}) || arguments.positional.size() < 2) {
    return nullptr;
  }
  const Value owner = arguments.at(0).value;
  const auto member = whole_text(heap_.peek(arguments.at(1).value));
  if (!member || *member == base_object) return heap_.derived({&owner, 1}, where);
  if (name == "hasattr") {
    // A test for a part of PyTorch's interface takes the side that has it.
    const bool has_it = is_one_of(external_name(owner), {"torch.library", "torch._library"});
    return has_it ? heap_.make(true, where) : heap_.unknown(where);
  }
  if (name == "setattr" && arguments.at(2))
    run_.objects.set_attribute(owner, *member, arguments.at(2).value);
  const Value found = run_.objects.attribute(owner, *member, where);
  return name == "getattr" && is<Method>(found) && !is_registering_word(*member)
             ? heap_.unknown(where)
             : found;
}

Value StandardLibrary::call_unresolved(Value callee, const Arguments& arguments, Location where) {
  std::vector<Value> sources = values_of(arguments);
  sources.push_back(is<Method>(callee) ? as<Method>(callee)->self : callee);
  const Value result = heap_.derived(sources, where);
  // No caller can make the result of an unresolved function known, unless the function only
  // prefixes a name.
  const bool is_prefixing = is<External>(callee) && as<External>(callee)->is_generated;
  if (!is_prefixing && !is_from_caller(sources.back()))
    as<Unknown>(result)->distance = Unknown::Distance::Far;
  as<Unknown>(result)->maker = external_name(callee);
  as<Unknown>(result)->name = name_of(callee);
  as<Unknown>(result)->argument = arguments.at(0).value;
  return result;
}

}  // namespace schemacheck::registration::python::evaluator
