// The part of `Interpreter` for variables, imports and modules.

#include <algorithm>

#include "registration/python/evaluator/interpreter.hpp"
#include "registration/python/evaluator/operations.hpp"
#include "registration/python/evaluator/text.hpp"
#include "registration/python/evaluator/words.hpp"
#include "semantic/python/import_paths.hpp"
#include "torch/hints_types.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// Whether a function may assign the global, so that its value at the top proves nothing.
bool is_assigned_elsewhere(const Module& module, std::string_view name) {
  const std::span<const Assignment> assignments = module.globals().find(name);
  return !assignments.empty() && assignments.front().is_remote;
}

}  // namespace

bool Interpreter::may_register(Syntax code) {
  const Closure* const running = function();
  return heap_.relevance.of(code, *frame_.variables, running != nullptr ? running->owner : nullptr);
}

Value Interpreter::look_up(Syntax name) {
  if (const Value value = frame_.variables->visible(name.text())) return value;
  const Location where = locate(name);
  if (name.is_name("__name__")) return heap_.unknown(where);
  const Module& home = module();
  if (is_builtin(name.text()) || home.globals().star_imports().empty())
    return value_of(modules_.unbound(home, name.text()), where);
  const auto starred = [this, &home, name, where] {
    const Value global = global_of(home.file(), name.text());
    return global != nullptr ? global : value_of(modules_.unbound(home, name.text()), where);
  };
  return defer(starred, heap_.relevance.of_word(name.text()), where);
}

/// Null if the file has no such global.
Value Interpreter::global_of(FileId file, std::string_view name) {
  const Module* const binder = modules_.binder(file, name);
  const Value own = binder != nullptr ? globals_of(*binder).own(name) : nullptr;
  // A package that imports its own submodule comes back here.
  return is<Lazy>(own) && as<Lazy>(own)->is_running ? nullptr : own;
}

Value Interpreter::package_member(const Symbol& package, std::string_view name, Location where) {
  const Value global = package.file ? global_of(*package.file, name) : nullptr;
  return global != nullptr ? global : value_of(modules_.paths().submodule(package, name), where);
}

void Interpreter::bind(std::string_view name, Value value) {
  Variables* scope = frame_.variables;
  heap_.budget.spend(scope->borrowed.size() / bytes_per_step);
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
  const Value source = statement.is(Kind::Import)
                           ? nullptr
                           : value_of(modules_.imported(module(), statement), locate(statement));
  for (const Syntax alias : statement.aliases()) {
    const Syntax first = alias.path()[0];
    if (!first) continue;
    const Syntax name = alias.as_name() ? alias.as_name() : first;
    const Location where = locate(name);
    if (const auto* external = as<External>(source)) {
      const std::string full = external->name + '.' + std::string(first.text());
      bind(name.text(), heap_.make(External{full, external->is_generated}, where));
    } else {
      bind(name.text(), source != nullptr ? attribute(source, first.text(), where)
                                          : value_of(modules_.imported(module(), alias), where));
    }
  }
}

Value Interpreter::value_of(const Symbol& found, Location where) {
  if (found.is == Symbol::Is::External)
    return heap_.make(External{found.dotted, found.is_generated}, where);
  if (found.is != Symbol::Is::Module) return heap_.unknown(where);
  return heap_.make(Package{&packages_.emplace_back(found)}, where);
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

}  // namespace schemacheck::registration::python::evaluator
