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

/// What a name that nothing binds most likely is, in a snippet or after `import *`.
External guess_unbound(std::string_view name) {
  if (is_one_of(name, {"Library", "_scoped_library", "custom_op", "triton_op", "register_fake"})) {
    return {"torch.library." + std::string(name)};
  }
  const std::string_view usual =
      name == "Tuple" ? "typing.Tuple" : torch::names_for_quoted_hints(name);
  return {std::string(usual.empty() ? name : usual)};
}

std::string dotted_path(Syntax path) {
  std::string dotted;
  for (const Syntax part : path.children()) {
    dotted.append(dotted.empty() ? "" : ".").append(part.text());
  }
  return dotted;
}

Symbol source_of(const Modules& modules, const Module& home, Syntax import_from) {
  return modules.find_module(home.file(), import_from[0].level(), dotted_path(import_from[0]));
}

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
  if (is_builtin(name.text())) {
    return heap_.make(External{"builtins." + std::string(name.text())}, locate(name));
  }
  if (name.is_name("__name__")) return heap_.unknown(locate(name));
  if (module().globals().star_imports().empty()) {
    return heap_.make(guess_unbound(name.text()), locate(name));
  }
  const Module* const home = &module();
  return defer([this, home, name] { return look_up_starred(*home, name); },
               heap_.relevance.of_word(name.text()), locate(name));
}

Value Interpreter::look_up_starred(const Module& home, Syntax name) {
  const Location where = home.locate(name);
  std::set<FileId> seen{home.file()};
  if (const Value value = starred_global(home, name.text(), seen)) return value;
  for (const Syntax statement : home.globals().star_imports()) {
    const std::string source = dotted_path(statement[0]);
    if (source == "torch.library"
            ? is_registering_word(name.text())
            : source == "typing" && is_one_of(name.text(), {"Any", "Dict", "TYPE_CHECKING"})) {
      return heap_.make(External{source + '.' + std::string(name.text())}, where);
    }
  }
  return heap_.make(guess_unbound(name.text()), where);
}

/// Null if the file has no such global.
Value Interpreter::global_of(FileId file, std::string_view name, std::set<FileId>& seen) {
  const Budget::Descent descent(heap_.budget);
  if (!descent || !seen.insert(file).second) return nullptr;
  const bool has_run = globals_.contains(file);
  const bool is_named = has_run || modules_.mentions(file, name);
  if (!is_named && !modules_.mentions(file, "import *")) return nullptr;
  const Module& home = modules_.module(file);
  const Value own = is_named ? globals_of(home).own(name) : nullptr;
  // A package that imports its own submodule comes back here.
  if (own != nullptr && !(is<Lazy>(own) && as<Lazy>(own)->is_running)) return own;
  return starred_global(home, name, seen);
}

Value Interpreter::starred_global(const Module& home, std::string_view name,
                                  std::set<FileId>& seen) {
  const std::span<const Syntax> statements = home.globals().star_imports();
  for (auto statement = statements.rbegin(); statement != statements.rend(); ++statement) {
    const Symbol source = source_of(modules_, home, *statement);
    if (const Value value = source.file ? global_of(*source.file, name, seen) : nullptr)
      return value;
  }
  return nullptr;
}

Value Interpreter::package_member(const Symbol& package, std::string_view name, Location where) {
  std::set<FileId> seen;
  const Value global = package.file ? global_of(*package.file, name, seen) : nullptr;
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
  const bool is_from = statement.is(Kind::ImportFrom);
  const Value source =
      is_from ? value_of(source_of(modules_, module(), statement), locate(statement)) : nullptr;
  for (const Syntax alias : statement.children(is_from ? 1 : 0)) {
    const Syntax first = alias[0][0];
    if (!first) continue;
    const Syntax name = alias[1] ? alias[1] : first;
    if (const auto* outside = as<External>(source)) {
      const std::string full = outside->name + '.' + std::string(first.text());
      bind(name.text(), heap_.make(External{full, outside->is_generated}, locate(name)));
    } else {
      bind(name.text(),
           is_from ? attribute(source, first.text(), locate(name))
                   : value_of(modules_.imported(module(), statement, alias), locate(name)));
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
