// The part of `TorchCalls` for functions and objects that are not in the tree, which the settings
// describe or whose arguments show what they do.

#include <algorithm>

#include "models/names.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/torch_calls.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {

Value TorchCalls::call_unresolved_method(const Method& method, const Call& call) {
  const Argument self{method.self, method.self->where};
  if (!is_one_of(method.name, {"define", "impl", "_register_fake"}))
    return call_unresolved_function(method.name, call);
  if (is<Package, Class, Closure>(method.self)) return nullptr;
  const Argument first = call.at(0, method.name == "define" ? "schema" : "op_name");
  const Text text = first ? text_of(heap.alternatives(first.value).front()) : Text{};
  const std::string& bytes = text.mapped.text();

  const bool is_computed = bytes.find_first_of(all_gaps) != std::string::npos;
  bool is_registration = is_library(method.self) || method.name == "_register_fake";
  if (method.name == "define") {
    is_registration = is_registration ? looks_like_schema(bytes) || (is_computed && mentions_torch_)
                                      : is_plainly_schema(bytes) || text.inferred != nullptr ||
                                            (looks_like_schema(bytes) && mentions_torch_ &&
                                             contains(bytes, "Tensor"));
  }
  if (!is_registration) {
    // A caller may pass a library.
    if (is<Unknown>(method.self) && method.name == "define") recorder.note_unknown();
    return nullptr;
  }
  return call_library_method(library_of(self).value_or(LibraryObject{}), method.name, call);
}

Value TorchCalls::call_unresolved_function(std::string_view name, const Call& call) {
  for (const models::Wrapper& wrapper : heap.modules.wrappers().functions) {
    if (!models::match(wrapper.function, name)) continue;
    return wrapper.schema == "*" ? call_schema_wrapper(call) : call_wrapper(wrapper, name, call);
  }
  if (name.starts_with("torch.") || name.starts_with("builtins.") || name.starts_with("functools."))
    return nullptr;
  const auto fake =
      std::ranges::find_if(call.arguments.keywords, is_fake_keyword, &Argument::keyword);
  if (fake != call.arguments.keywords.end() && !call.named("schema") &&
      call.arguments.positional.empty() &&
      (interpreter.frame.is_in_decorator || function_of(call, Arguments::keyword_only, ""))) {
    return call_with_fake(call, *fake);
  }
  if (call.arguments.named("mutates_args") && !contains(last_name(name), "schema") &&
      (guess_is_definer(last_name(name)) || interpreter.frame.is_in_decorator)) {
    return call_like_custom_op(call);
  }
  if (!interpreter.frame.is_in_decorator || call.arguments.positional.empty()) return nullptr;
  const bool takes_library = is<LibraryObject>(heap.peek(call.at(0).value));
  const Argument schema = call.at(takes_library ? 1 : 0);
  if ((takes_library || guess_is_definer(last_name(name))) &&
      is_plainly_schema(whole_text(heap.peek(schema.value)).value_or(""))) {
    // The decorator may allow the same schema twice, so its definition clashes with no other.
    LibraryObject library =
        library_among(call).value_or(LibraryObject{.space = {.where = call.where}});
    library.lifetime = interpreter.paths.fresh_branch();
    definitions.define({.schema = schema, .library = &library});
  }
  return nullptr;
}

std::optional<LibraryObject> TorchCalls::library_among(const Call& call, Argument named) {
  for (const Argument& argument : call.arguments.all()) {
    if (!named && is<LibraryObject>(heap.force(argument.value))) named = argument;
  }
  return library_of(named);
}

Value TorchCalls::call_wrapper(const models::Wrapper& wrapper, std::string_view function,
                               const Call& call) {
  const auto parameter = [&](const std::string& keyword) {
    const auto position = std::ranges::find(wrapper.positional, keyword);
    const bool is_listed = position != wrapper.positional.end();
    return keyword.empty() ? Argument{}
                           : given(call.at(is_listed ? position - wrapper.positional.begin()
                                                     : Arguments::keyword_only,
                                           keyword));
  };
  Argument kernel = parameter(wrapper.kernel);
  if (!kernel) kernel = function_of(call, Arguments::keyword_only, "");
  if (!kernel && wrapper.kernel.empty() && is<Closure>(call.at(0).value)) kernel = call.at(0);
  if (!kernel) return wait_for_function(call);
  Argument name = parameter(wrapper.name);
  if (!name || name.value == kernel.value)
    name = {interpreter.objects.attribute(kernel.value, "__name__", kernel.where), kernel.where};

  std::optional<LibraryObject> library = library_among(call, parameter(wrapper.library));
  if (!library && !contains(whole_text(heap.force(name.value)).value_or(""), "::")) {
    const std::string_view package =
        function.substr(0, contains(function, ".") ? function.find('.') : 0);
    const std::string_view space = wrapper.space == "{PACKAGE}" ? package : wrapper.space;
    library = LibraryObject{namespace_of(Text{placed_text(space, call.where)}, call.where)};
  }
  Argument mutates_args = parameter(wrapper.mutates_args);
  if (!mutates_args) mutates_args = {heap.make(Items{}, {}), call.where};
  Argument schema = parameter(wrapper.schema);
  if (!schema) schema = {definitions.infer({kernel, mutates_args}, call.where)};
  const OperatorName* const defined = definitions.define({.name = name,
                                                          .schema = schema,
                                                          .library = library ? &*library : nullptr,
                                                          .tags = call.arguments.named("tags")});
  if (defined == nullptr) return nullptr;
  const Argument key = given(call.arguments.named("dispatch_key"));
  bindings_.bind(
      {*defined, Binding::Role::Kernel, kernel, key ? key : Argument{heap.unknown(call.where)}});
  if (const Argument fake = parameter(wrapper.fake))
    bindings_.bind({*defined, Binding::Role::Fake, fake});
  return heap.make(OperatorObject{defined}, call.where);
}

Value TorchCalls::call_schema_wrapper(const Call& call) {
  const LibraryObject library =
      library_among(call).value_or(LibraryObject{.space = {.where = call.where}});
  DefineCall defining{.schema = call.arguments.named("schema"), .library = &library};
  Argument name;
  for (const Argument& argument : call.arguments.all()) {
    const auto* text = as<Text>(heap.force(argument.value));
    if (text == nullptr || defining.name) continue;
    if (name && text->mapped.text().starts_with('(')) defining = {name, argument, &library};
    if (!defining.schema && contains(text->mapped.text(), "(")) defining.schema = argument;
    if (!name) name = argument;
  }
  definitions.define(defining);
  return nullptr;
}

/// A decorator that takes a fake makes an operator of its function, with a schema of its own.
Value TorchCalls::call_with_fake(const Call& call, Argument fake) {
  const Argument function = function_of(call, Arguments::keyword_only, "");
  if (!function) return wait_for_function(call);
  Argument name = given(call.arguments.named("op_name"));
  if (!name)
    name = {interpreter.objects.attribute(function.value, "__name__", function.where),
            function.where};
  const Argument mutates_args = call.arguments.named("mutates_args");
  const OperatorName* const defined = definitions.describe(
      name, {function, mutates_args},
      "defined by a function outside the tree, which `python-operators` can describe");
  if (defined == nullptr) return nullptr;
  // Without `mutates_args` it is not known what the wrapper marks, so the kernel's writes are not
  // checked.
  bindings_.bind({*defined,
                  Binding::Role::Kernel,
                  mutates_args ? function : Argument{},
                  {heap.unknown(call.where)}});
  if (given(fake)) bindings_.bind({*defined, Binding::Role::Fake, fake});
  return nullptr;
}

/// A function that takes `mutates_args` may define an operator, or may do nothing.
Value TorchCalls::call_like_custom_op(const Call& call) {
  Argument name = call.at(0, "name");
  if (!name) name = call.arguments.named("op_name");
  if (!name) name = {heap.unknown(call.where)};
  const Argument schema = given(call.arguments.named("schema"));
  if (!schema) {
    const NamedText own = read_name(heap, name.value);
    recorder.add(
        Skipped{recorder.statement(),
                "defined by a function outside the tree, which `python-operators` can describe",
                own.space.value_or(LibraryNamespace{}), name_pattern_of(own.text.mapped.text())});
    return nullptr;
  }
  const Argument function = function_of(call, 1, "op_func");
  if (!function && interpreter.frame.is_in_decorator) return wait_for_function(call);
  const OperatorName* const defined =
      definitions.define({.name = name,
                          .schema = schema,
                          .tags = call.arguments.named("tags"),
                          .mutates_args = call.arguments.named("mutates_args")});
  if (defined != nullptr)
    bindings_.bind({*defined, Binding::Role::Kernel, function, {heap.unknown(call.where)}});
  return heap.make(OperatorObject{defined}, call.where);
}

}  // namespace schemacheck::registration::python::evaluator
