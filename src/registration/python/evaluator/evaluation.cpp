#include "registration/python/evaluator/evaluation.hpp"

#include <algorithm>
#include <utility>

#include "registration/python/evaluator/torch_calls.hpp"
#include "registration/python/evaluator/words.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// A made-up condition, which holds only when this file is run as a program.
constexpr Branch own_process{~0U, 0};

/// How many levels of functions that return functions are followed to the one that registers.
constexpr int max_factories = 3;

/// A script or a test, whose libraries never meet those of another file.
bool is_program(const Module& module) {
  return std::ranges::any_of(module.tree().root().children(), [](Syntax statement) {
    return (statement.is(Kind::If) && contains(statement[0].condition().text(), "__main__")) ||
           (statement.is(Kind::Def) && statement.name().text().starts_with("test_"));
  });
}

bool is_nested(const Closure& closure) { return closure.scope->parent != nullptr; }

class FileEvaluation {
 public:
  FileEvaluation(const Modules& modules, FileId file, const Options& options, const Names& words)
      : module_(modules.module(file)), calls_(modules, module_, options, words) {
    if (!words.empty())
      calls_.heap.budget.expect_progress(max_idle_steps + module_.tree().nodes().size());
  }

  Evaluation run() && {
    const Variables& globals = calls_.interpreter.scopes.run_root();
    note_globals(globals);
    speculate_all();
    calls_.definitions.finish();
    note_unread();
    note_exports(globals);
    result_.recorded = std::move(calls_.recorder.recorded);
    result_.followed = calls_.interpreter.calls.followed();
    if (is_program(module_)) {
      for (Library& library : result_.recorded.sure.libraries)
        library.branches.push_back(own_process);
    }
    return std::move(result_);
  }

 private:
  void note_globals(const Variables& globals) {
    for (const auto& [name, value] : globals.values.entries()) {
      const Value known = calls_.heap.peek(value);
      const auto* object = as<OperatorObject>(known);
      // What a wrapper returns may be an object of `torch.ops`, which no assignment shows.
      const bool is_returned =
          external_name(known).starts_with("torch.ops.") &&
          std::ranges::count(module_.globals().find(name), Assignment::Form::Definition,
                             &Assignment::form) > 0;
      if (object == nullptr && !is_returned) continue;
      if (auto op = operator_of(calls_.heap, {known}, {}))
        result_.operators.emplace(name, *std::move(op));
    }
  }

  /// Runs each function that may register as if external code called it.
  void speculate_all() {
    const std::deque<Value>& closures = calls_.interpreter.objects.closures();
    // Constructors come first, since the other methods use what they set.
    for (std::size_t index = 0, count = closures.size(); index < count; ++index) {
      const Closure& closure = *as<Closure>(closures[index]);
      if (closure.node.name().is_name("__init__") && calls_.heap.relevance.of(closure.owner))
        speculate(closures[index]);
    }
    // Tests come next, since they show which other functions are meant to fail.
    for (std::size_t index = 0, count = closures.size(); index < count; ++index) {
      if (as<Closure>(closures[index])->node.name().text().starts_with("test") &&
          calls_.heap.relevance.of(closures[index]))
        speculate(closures[index]);
    }
    // Running a function may make more.
    for (std::size_t index = 0; index < closures.size();
         ++index) {  // NOLINT(modernize-loop-convert)
      if (calls_.heap.relevance.of(closures[index])) speculate(closures[index]);
    }
  }

  void speculate(Value function) {
    const Closure& closure = *as<Closure>(function);
    const FunctionId id = id_of(closure);
    const bool is_done = is_nested(closure) && calls_.interpreter.calls.followed().contains(id);
    if (is_done || calls_.interpreter.calls.failing().contains(id) ||
        !speculated_.insert(id).second)
      return;
    const Override speculating(calls_.recorder.speculated, std::optional(id));
    needs_callers_[function] = leaves_open(function, false);
  }

  /// Whether a function registers something, or gives something to register with, that depends on
  /// its arguments.
  bool leaves_open(Value function, bool is_silent) {
    const Override epoch(calls_.recorder.epoch, calls_.recorder.epoch);
    const std::size_t open_before = calls_.open_count;
    const Value result = calls_.interpreter.calls.speculate(function, is_silent);
    if (calls_.open_count != open_before) return true;
    const Override deeper(factories_, factories_ + 1);
    return factories_ <= max_factories && needs_callers(result);
  }

  bool needs_callers(Value value) {
    if (is<LibraryObject, Items, Dict>(value) || !calls_.heap.relevance.of(value)) return false;
    const Budget::Descent descent(calls_.heap.budget);
    const auto [entry, is_new] = needs_callers_.try_emplace(value, false);
    bool& needs = entry->second;
    if (is_new && descent) needs = compute_needs_callers(value);
    return needs;
  }

  bool compute_needs_callers(Value value) {
    const auto needs = [&](Value part) { return needs_callers(part); };
    if (is<Lazy>(value)) return needs(calls_.heap.force(value));
    if (is<Closure>(value)) return leaves_open(value, true);
    if (const auto* choice = as<Union>(value)) return std::ranges::any_of(choice->values, needs);
    if (const auto* instance = as<Instance>(value)) return needs(instance->type);
    const auto* type = as<Class>(value);
    if (type == nullptr) return true;
    std::vector<Value> parts = type->bases;
    for (const Syntax member : type->members->owner.body().children()) {
      if (member.is(Kind::Def)) parts.push_back(type->members->own(member.name().text()));
    }
    return std::ranges::any_of(parts, needs);
  }

  void note_exports(const Variables& globals) {
    for (const Assignment& global : module_.globals().assignments()) {
      const Value value = globals.own(global.name);
      // An imported name is exported if its value may register.
      const bool is_import = global.form == Assignment::Form::Import;
      // If it is not renamed, the index already finds its users.
      if (is_import && !global.node.as_name()) continue;
      if (is_import ? calls_.heap.relevance.of(value) : needs_callers(value))
        result_.exports.insert(global.word);
    }
  }

  void note_unread() {
    if (calls_.heap.budget.has_stalled()) {
      // If all those steps registered nothing, no name is in doubt.
      calls_.recorder.add(Skipped{.where = {module_.file()},
                                  .reason = "the file is too long to follow",
                                  .name_pattern = calls_.recorder.is_empty() ? "" : "*"});
    }
    if (calls_.heap.relevance.is_exhausted())
      calls_.give_up({module_.file()}, "the file is too long to follow");
    for (const Span span : module_.tree().unread()) {
      const std::string_view text = span.in(module_.tree().text());
      if (contains(text, "define(") || contains(text, "mutates_args")) {
        calls_.give_up({module_.file(), span}, "the statement is malformed, or past a limit");
      }
    }
  }

  const Module& module_;
  TorchCalls calls_;
  Evaluation result_;
  std::set<FunctionId> speculated_;
  std::map<Value, bool> needs_callers_;
  int factories_ = 0;
};

}  // namespace

Evaluation evaluate_file(const Modules& modules, FileId file, const Options& options,
                         const Names& words) {
  return FileEvaluation(modules, file, options, words).run();
}

}  // namespace schemacheck::registration::python::evaluator
