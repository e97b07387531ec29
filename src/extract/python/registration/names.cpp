// The part of `Interpreter` for variables, imports and modules.

#include <algorithm>

#include "extract/python/registration/interpreter.hpp"
#include "extract/python/registration/operations.hpp"
#include "extract/python/registration/text.hpp"
#include "extract/python/registration/words.hpp"
#include "torch/hints_types.hpp"

namespace schemacheck::extract::python::registration {
namespace {

/// What a name that nothing binds most likely is, in a snippet or after `import *`.
Outside guess_unbound(std::string_view name) {
  if (is_one_of(name, {"Library", "_scoped_library", "custom_op", "triton_op", "register_fake"})) {
    return {"torch.library." + std::string(name), false, true};
  }
  const std::string_view usual =
      name == "Tuple" ? "typing.Tuple" : torch::names_for_quoted_hints(name);
  return {std::string(usual.empty() ? name : usual), false, true};
}

std::string dotted_path(Syntax path) {
  std::string dotted;
  for (const Syntax part : path.children()) {
    dotted.append(dotted.empty() ? "" : ".").append(part.text());
  }
  return dotted;
}

/// Whether a function may assign the global, so that its value at the top proves nothing.
bool is_assigned_elsewhere(const Module& module, std::string_view name) {
  return std::ranges::any_of(module.globals().find(name), &Assignment::is_remote);
}

}  // namespace

bool Interpreter::may_register(Syntax code) {
  const Closure* const running = function();
  return heap_.relevance.of(code, *frame_.variables, running != nullptr ? running->owner : nullptr);
}

Value Interpreter::look_up(Syntax name) {
  if (const Value value = frame_.variables->visible(name.text())) return value;
  if (is_builtin(name.text())) {
    return heap_.make(Outside{"builtins." + std::string(name.text())}, locate(name));
  }
  if (name.is_name("__name__")) return heap_.unknown(locate(name));
  if (module().globals().star_imports().empty()) {
    return heap_.make(guess_unbound(name.text()), locate(name));
  }
  const Module* const home = &module();
  return defer([this, home, name] { return look_up_elsewhere(*home, name); },
               heap_.relevance.of_word(name.text()), locate(name));
}

Value Interpreter::look_up_elsewhere(const Module& home, Syntax name) {
  const Location where = home.locate(name);
  const Meaning meaning = modules_.meaning(home, name.text(), home.tree().root().back());
  if (meaning.is != Meaning::Is::Unknown && meaning.module != &home)
    return value_of(meaning, where);
  for (const Syntax statement : home.globals().star_imports()) {
    if (dotted_path(statement[0]) == "torch.library" && is_registering_word(name.text())) {
      return heap_.make(Outside{"torch.library." + std::string(name.text())}, where);
    }
  }
  return heap_.make(Outside{guess_unbound(name.text()).name}, where);
}

void Interpreter::bind(std::string_view name, Value value) {
  Variables* scope = frame_.variables;
  for (const auto& [borrowed, owner] : frame_.variables->borrowed) {
    if (borrowed == name) scope = owner;
  }
  const bool is_flag = is<None, bool, std::int64_t>(value);
  if (is_flag && scope->parent == nullptr && is_assigned_elsewhere(module(), name)) {
    value = heap_.merge(value, heap_.unknown(value->where));
  }
  paths_.assign(*scope, name, value);
}

void Interpreter::declare(Syntax statement) {
  for (const Syntax name : statement.children()) {
    Variables* owner = frame_.variables->parent;
    while (owner != nullptr && owner->parent != nullptr &&
           (statement.is(Kind::Global) || owner->own(name.text()) == nullptr)) {
      owner = owner->parent;
    }
    if (owner != nullptr) frame_.variables->borrowed.emplace_back(name.text(), owner);
  }
}

void Interpreter::run_import(Syntax statement) {
  const Module* const home = &module();
  const bool is_from = statement.is(Kind::ImportFrom);
  const bool is_from_outside =
      is_from &&
      modules_.find_module(home->file(), statement[0].level(), dotted_path(statement[0])).is ==
          Meaning::Is::Outside;
  for (const Syntax alias : statement.children(is_from ? 1 : 0)) {
    const Syntax path = alias[0];
    if (path.size() == 0) continue;
    const Syntax name = alias[1] ? alias[1] : path[0];
    const Location where = locate(name);
    const auto import = [this, home, statement, alias, where] {
      return value_of(modules_.imported(*home, statement, alias), where);
    };
    // Only a name from a module of the tree needs that parsed.
    const bool is_cheap = !is_from || is_from_outside;
    bind(name.text(),
         is_cheap ? import() : defer(import, heap_.relevance.of_word(path[0].text()), where));
  }
}

Value Interpreter::value_of(const Meaning& meaning, Location where) {
  if (meaning.is == Meaning::Is::Outside) {
    return heap_.make(Outside{meaning.dotted, meaning.is_generated}, where);
  }
  if (meaning.is == Meaning::Is::Module) {
    return heap_.make(Package{&packages_.emplace_back(meaning)}, where);
  }
  Value value = nullptr;
  if (meaning.module != nullptr && meaning.is_global)
    value = globals_of(*meaning.module).own(meaning.name);
  if (value == nullptr) return heap_.unknown(where);
  // The heap keeps the names of attributes, as it does all text.
  const Value rest = heap_.make(Outside{meaning.dotted}, where);
  for (std::string_view names = outside_name(rest); !names.empty();) {
    const std::string_view name = names.substr(0, names.find('.'));
    value = attribute(value, name, where);
    names.remove_prefix(std::min(names.size(), name.size() + 1));
  }
  return value;
}

Variables& Interpreter::globals_of(const Module& imported) {
  const auto [entry, is_new] = globals_.try_emplace(imported.file(), nullptr);
  if (!is_new) return *entry->second;
  Variables& globals = *(entry->second = heap_.make_variables({&imported}));
  const Override frame(frame_, Frame{.variables = &globals, .defers_calls = true});
  run_module(globals);
  return globals;
}

Variables& Interpreter::run_root() {
  Variables& globals = *(globals_[root_.file()] = heap_.make_variables({&root_}));
  frame_ = {&globals};
  run_module(globals);
  heap_.relevance.forget();
  return globals;
}

void Interpreter::run_module(Variables& globals) {
  for (const Syntax statement : globals.module->tree().root().children()) {
    const Budget::Share share(heap_.budget, max_statement_steps);
    execute(statement);
    if (share.has_failed() && may_register(statement)) {
      surroundings_.give_up(locate(statement), "too long or too deeply nested to follow");
    }
  }
}

Value Interpreter::defer(std::function<Value()> compute, bool may_register, Location where) {
  const auto apart = [this, compute = std::move(compute)] {
    const Override silent(is_silent_, true);
    const Override state(paths_.state, Paths::State{});
    const Override depth(heap_.depth, std::size_t{0});
    const Override eager(heap_.is_eager, false);
    return compute();
  };
  return heap_.make(Lazy{apart, may_register}, where);
}

}  // namespace schemacheck::extract::python::registration
