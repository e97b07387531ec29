// The part of `TorchCalls` for `Library` objects.

#include <algorithm>

#include <fmt/format.h>

#include "registration/python/evaluator/hint_faults.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/torch_calls.hpp"
#include "registration/python/evaluator/words.hpp"
#include "support/quote.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

bool mentions_name(Syntax code, std::string_view name) {
  return code.is_name(name) || std::ranges::any_of(code.children(), [&](Syntax part) {
           return mentions_name(part, name);
         });
}

/// Whether the code does anything with the variable but register on it.
bool may_keep(Syntax code, std::string_view name) {
  if (code.is(Kind::Attribute) && code.value().is_name(name)) return false;
  if (code.is(Kind::Def) || code.is(Kind::Lambda)) return mentions_name(code.body(), name);
  const bool is_torch_call = code.is(Kind::Call) && is_registering_word(last_name(code.callee()));
  return code.is_name(name) || std::ranges::any_of(code.children(), [&](Syntax part) {
           const Syntax value = part.is(Kind::Keyword) ? part.value() : part;
           return !(is_torch_call && value.is_name(name)) && may_keep(part, name);
         });
}

/// Whether a function puts the library made at `creation` in a local that ends with it, and does
/// nothing more after registering. One that goes on may use the operators while they last.
bool drops_library(Syntax function, Span creation) {
  const Syntax body = function.body();
  const Syntax made = body.child_at(creation.begin);
  if (!made.is(Kind::Assign) || made.size() != 2 || !made.target().is(Kind::Name) ||
      made.value().span() != creation)
    return false;
  const std::string_view name = made.target().text();
  const Syntax last =
      body.back().is(Kind::Return) && body.size() > 1 ? body[body.size() - 2] : body.back();
  const auto keeps = [&](Syntax statement) {
    return statement != made && may_keep(statement, name);
  };
  return mentions_name(last, name) && !mentions_name(body, "_destroy") &&
         !mentions_name(body, "ops") && std::ranges::none_of(body.children(), keeps);
}

}  // namespace

Value TorchCalls::make_library(const Call& call, bool is_scoped) {
  const Argument name = call.at(0, "ns");
  const Value kind = heap.force(call.at(1, "kind").value);
  const std::string_view kind_text = whole_text(kind).value_or("FRAGMENT");
  LibraryObject library{name ? namespace_of(text_of(heap.force(name.value)), name.where)
                             : LibraryNamespace{.where = call.where},
                        kind_text == "IMPL"  ? Library::Kind::Impl
                        : kind_text == "DEF" ? Library::Kind::Def
                                             : Library::Kind::Fragment,
                        call.at(2, "dispatch_key").value};
  if (!is_one_of(kind_text, {"DEF", "FRAGMENT", "IMPL"})) {
    recorder.add(make_refusal(Refusal::Kind::Form, kind->where,
                              fmt::format("{} is not a kind of library", support::quote(kind_text)),
                              "the kinds are `DEF`, `FRAGMENT` and `IMPL`"));
  } else if (library.space.name == "prim" && whole_text(kind) && kind_text != "IMPL") {
    recorder.add(make_refusal(Refusal::Kind::Form, name.where, "the namespace `prim` is reserved"));
  }
  const Closure* const function = interpreter.function();
  if (is_scoped || function != nullptr) library.lifetime = interpreter.paths.fresh_branch();
  library.is_dropped =
      !is_scoped && function != nullptr && drops_library(function->node, call.where.span);
  recorder.add(library);
  return heap.make(std::move(library), call.where);
}

bool TorchCalls::is_library(Value value) {
  const Value first = heap.alternatives(value).front();
  return is<LibraryObject, Instance>(first) || guess_is_library(name_of(first));
}

std::optional<LibraryObject> TorchCalls::library_of(Argument library) {
  if (!given(library)) return std::nullopt;
  const std::vector<Value> alternatives = heap.alternatives(library.value);
  const Value value = alternatives.front();
  const auto is_alike = [&](Value other) {
    return is<LibraryObject>(other) &&
           as<LibraryObject>(other)->space.name == as<LibraryObject>(value)->space.name;
  };
  if (is<LibraryObject>(value) && std::ranges::all_of(alternatives, is_alike)) {
    LibraryObject agreed = *as<LibraryObject>(value);
    if (alternatives.size() > 1) agreed.kind = Library::Kind::Fragment;
    return agreed;
  }
  if (const auto* instance = as<Instance>(value)) {
    if (const Value own = instance->attributes->own(base_object)) return library_of({own});
  }
  LibraryObject unseen{.space = {.where = library.value->where},
                       .dispatch_key = heap.unknown(library.value->where)};
  // PyTorch makes this library itself, and other projects add to it.
  if (external_name(value) == "torch.ao.quantization.fx._decomposed.quantized_decomposed_lib")
    unseen.space = {LibraryNamespace::Kind::Literal, "quantized_decomposed", value->where};
  // A class that wraps `Library` takes the namespace first, as `Library` does.
  if (const auto* made = as<Unknown>(value);
      made != nullptr && contains(last_name(made->maker), "Library") && made->argument != nullptr) {
    unseen.space = namespace_of(text_of(heap.force(made->argument)), made->argument->where);
  }
  return unseen;
}

}  // namespace schemacheck::registration::python::evaluator
