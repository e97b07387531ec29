// The part of `TorchCalls` for functions and objects that are not in the tree, which the settings
// describe or whose arguments show what they do.

#include <algorithm>

#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/torch_calls.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

bool is_named_by(std::string_view full_name, std::string_view setting) {
  return full_name == setting ||
         (full_name.ends_with(setting) && full_name[full_name.size() - setting.size() - 1] == '.');
}

/// vLLM's helper, which other projects import or copy. Its library is named after its package.
PythonOperator direct_registration(std::string_view full_name) {
  return {.space =
              std::string(contains(full_name, ".") ? full_name.substr(0, full_name.find('.')) : ""),
          .name = "op_name",
          .kernel = "op_func",
          .mutates_args = "mutates_args",
          .fake = "fake_impl",
          .positional = {"op_name", "op_func", "mutates_args", "fake_impl", "target_lib"}};
}

}  // namespace

Value TorchCalls::call_unseen_method(const Method& method, const Call& call) {
  const Argument self{method.self, method.self->where};
  if (!is_one_of(method.name, {"define", "impl", "_register_fake"}))
    return call_unseen_function(method.name, call);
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

Value TorchCalls::call_unseen_function(std::string_view name, const Call& call) {
  for (const PythonOperator& description : options_.python_operators) {
    if (is_named_by(name, description.function)) return call_described(description, call);
  }
  if (std::ranges::any_of(options_.python_wrappers,
                          [&](const std::string& one) { return is_named_by(name, one); })) {
    return call_schema_wrapper(call);
  }
  if (name.starts_with("torch.") || name.starts_with("builtins.") || name.starts_with("functools."))
    return nullptr;
  if (last_name(name) == "direct_register_custom_op")
    return call_described(direct_registration(name), call);
  if (call.arguments.named("mutates_args") && !contains(last_name(name), "schema") &&
      (sounds_like_definer(last_name(name)) || interpreter.is_in_decorator())) {
    return call_like_custom_op(call);
  }
  if (!interpreter.is_in_decorator() || call.arguments.positional.empty()) return nullptr;
  const bool takes_library = is<LibraryObject>(heap.peek(call.at(0).value));
  const Argument schema = call.at(takes_library ? 1 : 0);
  if ((takes_library || sounds_like_definer(last_name(name))) &&
      is_plainly_schema(whole_text(heap.peek(schema.value)).value_or(""))) {
    // Such a decorator may allow repeats.
    LibraryObject library =
        library_among(call).value_or(LibraryObject{.space = {.where = call.where}});
    library.lifetime = interpreter.paths().fresh_branch();
    definitions.define({.schema = schema, .library = &library});
  }
  return nullptr;
}

std::optional<LibraryObject> TorchCalls::library_among(const Call& call) {
  for (const auto* arguments : {&call.arguments.positional, &call.arguments.keywords}) {
    for (const Argument& argument : *arguments) {
      const bool is_one =
          argument.keyword == "target_lib" || is<LibraryObject>(heap.force(argument.value));
      if (is_one && given(argument)) return library_of(argument);
    }
  }
  return std::nullopt;
}

Value TorchCalls::call_described(const PythonOperator& description, const Call& call) {
  const auto parameter = [&](const std::string& keyword) {
    const auto position = std::ranges::find(description.positional, keyword);
    const bool is_listed = position != description.positional.end();
    return keyword.empty() ? Argument{}
                           : given(call.at(is_listed ? position - description.positional.begin()
                                                     : Arguments::keyword_only,
                                           keyword));
  };
  Argument kernel = parameter(description.kernel);
  if (!kernel) kernel = function_of(call, Arguments::keyword_only, "");
  if (!kernel && description.kernel.empty() && is<Closure>(call.at(0).value)) kernel = call.at(0);
  if (!kernel) return wait_for_function(call);
  Argument name = parameter(description.name);
  if (!name || name.value == kernel.value)
    name = {interpreter.attribute(kernel.value, "__name__", kernel.where), kernel.where};

  std::optional<LibraryObject> library = library_among(call);
  if (!library && !contains(whole_text(heap.force(name.value)).value_or(""), "::")) {
    library =
        LibraryObject{namespace_of(Text{placed_text(description.space, call.where)}, call.where)};
  }
  Argument mutates_args = parameter(description.mutates_args);
  if (!mutates_args) mutates_args = {heap.make(Items{}, {}), call.where};
  Argument schema = parameter(description.schema);
  if (!schema) schema = {definitions.infer({kernel, mutates_args}, call.where)};
  const OperatorName* const defined = definitions.define({.name = name,
                                                          .schema = schema,
                                                          .library = library ? &*library : nullptr,
                                                          .tags = call.arguments.named("tags")});
  if (defined == nullptr) return nullptr;
  const Argument key = given(call.arguments.named("dispatch_key"));
  bindings_.bind(
      {*defined, Binding::Role::Kernel, kernel, key ? key : Argument{heap.unknown(call.where)}});
  if (const Argument fake = parameter(description.fake))
    bindings_.bind({*defined, Binding::Role::Fake, fake});
  return heap.make(OperatorObject{defined}, call.where);
}

Value TorchCalls::call_schema_wrapper(const Call& call) {
  const LibraryObject library =
      library_among(call).value_or(LibraryObject{.space = {.where = call.where}});
  Defining defining{.schema = call.arguments.named("schema"), .library = &library};
  Argument name;
  for (const auto* arguments : {&call.arguments.positional, &call.arguments.keywords}) {
    for (const Argument& argument : *arguments) {
      const auto* text = as<Text>(heap.force(argument.value));
      if (text == nullptr || defining.name) continue;
      if (name && text->mapped.text().starts_with('(')) defining = {name, argument, &library};
      if (!defining.schema && contains(text->mapped.text(), "(")) defining.schema = argument;
      if (!name) name = argument;
    }
  }
  definitions.define(defining);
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
  if (!function && interpreter.is_in_decorator()) return wait_for_function(call);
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
