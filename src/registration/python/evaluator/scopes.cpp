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

Value Scopes::look_up(Syntax name) {
  if (const Value value = frame_.variables->visible(name.text(), name.hash())) return value;
  const Location where = locate(name);
  if (name.is_name("__name__")) return heap_.unknown(where);
  const Module& home = module();
  if (is_builtin(name.text()) || home.globals().star_imports().empty())
    return value_of(heap_.modules.unbound(home, name.text()), where);
  const auto starred = [this, &home, name, where] {
    const Value global = global_of(home.file(), name.text());
    return global != nullptr ? global : value_of(heap_.modules.unbound(home, name.text()), where);
  };
  return defer(starred, heap_.relevance.of_word(name.text()), where);
}

/// Null if the file has no such global.
Value Scopes::global_of(FileId file, std::string_view name) {
  const Module* const binder = heap_.modules.binder(file, name);
  const Value own = binder != nullptr ? globals_of(*binder).own(name) : nullptr;
  // A package that imports its own submodule comes back here.
  return is<Lazy>(own) && as<Lazy>(own)->is_running ? nullptr : own;
}

Value Scopes::package_member(const Symbol& package, std::string_view name, Location where) {
  const Value global = package.file ? global_of(*package.file, name) : nullptr;
  return global != nullptr ? global
                           : value_of(heap_.modules.paths().submodule(package, name), where);
}

void Scopes::bind(std::string_view name, Value value) {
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

void Scopes::declare(Syntax statement) {
  for (const Syntax name : statement.children()) {
    Variables* owner = frame_.variables->parent;
    while (owner != nullptr && owner->parent != nullptr &&
           (statement.is(Kind::Global) || owner->own(name.text()) == nullptr)) {
      owner = owner->parent;
    }
    if (owner != nullptr) frame_.variables->borrowed.emplace_back(name.text(), owner);
  }
}

void Scopes::run_import(Syntax statement) {
  const Value source =
      statement.is(Kind::Import)
          ? nullptr
          : value_of(heap_.modules.imported(module(), statement), locate(statement));
  for (const Syntax alias : statement.aliases()) {
    const Syntax first = alias.path()[0];
    if (!first) continue;
    const Syntax name = alias.as_name() ? alias.as_name() : first;
    const Location where = locate(name);
    if (const auto* external = as<External>(source)) {
      const std::string full = external->name + '.' + std::string(first.text());
      const Value found = heap_.make(External{full, external->is_generated}, where);
      run_.external_calls.note_look_up(found, locate(first));
      bind(name.text(), found);
    } else {
      bind(name.text(), source != nullptr
                            ? run_.objects.attribute(source, first.text(), where)
                            : value_of(heap_.modules.imported(module(), alias), where));
    }
  }
}

Value Scopes::value_of(const Symbol& found, Location where) {
  if (found.is == Symbol::Is::External)
    return heap_.make(External{found.dotted, found.is_generated}, where);
  if (found.is != Symbol::Is::Module) return heap_.unknown(where);
  return heap_.make(Package{&packages_.emplace_back(found)}, where);
}

Variables& Scopes::globals_of(const Module& imported) {
  const auto [entry, is_new] = globals_.try_emplace(imported.file(), nullptr);
  if (!is_new) return *entry->second;
  Variables& globals = *(entry->second = heap_.make_variables({&imported}));
  const Override frame(frame_, Frame{.variables = &globals, .defers_calls = true});
  run_module(globals);
  return globals;
}

Variables& Scopes::run_root() {
  Variables& globals = *(globals_[run_.root.file()] = heap_.make_variables({&run_.root}));
  frame_ = {&globals};
  run_module(globals);
  heap_.relevance.forget();
  return globals;
}

void Scopes::run_module(Variables& globals) {
  for (const Syntax statement : globals.module->tree().root().children()) {
    const Budget::Share share(heap_.budget, max_statement_steps);
    run_.statements.execute(statement);
    if (share.has_failed() && may_register(statement)) {
      run_.external_calls.give_up(locate(statement), "too long or too deeply nested to follow");
    }
  }
}

}  // namespace schemacheck::registration::python::evaluator
