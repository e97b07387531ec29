#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "registration/python/evaluator/heap.hpp"
#include "registration/python/evaluator/paths.hpp"
#include "registration/python/names.hpp"

namespace schemacheck::registration::python::evaluator {

/// Gives a symbol to the calls that leave the project's own code.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// Null if the call is none that it knows.
  virtual Value call(Value callee, const Arguments& arguments) = 0;
  /// Code that may register was left undone, since it is malformed or past a limit.
  virtual void give_up(Location where, std::string_view reason) = 0;
};

/// A `Def` or a `Lambda`, by its file and its node.
using FunctionId = std::pair<FileId, std::uint32_t>;

inline FunctionId id_of(const Closure& closure) {
  return {closure.module().file(), closure.node.id()};
}

/// Runs one file over abstract values. The files that it imports are run only as far as their
/// values are needed, and silently: what they register is theirs.
class Interpreter {
 public:
  Interpreter(const Modules& modules, const Module& root, Heap& heap, Surroundings& surroundings)
      : modules_(modules), root_(root), heap_(heap), surroundings_(surroundings) {}

  /// Runs the statements of the file, and gives its globals.
  Variables& run_root();
  /// Calls a function of the file with unknown arguments, as something out of sight may.
  Value speculate(Value function, bool is_silent);
  /// The value of an expression that has no effect, such as a hint.
  Value evaluate_in(Variables& scope, Syntax expression);
  /// Calls `use` for each alternative of `value`, as the arms of a condition, and merges the
  /// results.
  Value for_each_alternative(Value value, const std::function<Value(Value)>& use);
  Value attribute(Value owner, std::string_view name, Location where);

  [[nodiscard]] const Module& root() const { return root_; }
  [[nodiscard]] Paths& paths() { return paths_; }
  /// Whether what is registered now is another file's, or is expected to raise.
  [[nodiscard]] bool is_silent() const { return is_silent_ || expects_error_; }
  [[nodiscard]] bool is_in_decorator() const { return frame_.is_in_decorator; }
  /// The calls and decorators that are running, outermost first.
  [[nodiscard]] const std::vector<Location>& sites() const { return sites_; }
  /// The function that is running, if any.
  [[nodiscard]] const Closure* function() const { return as<Closure>(frame_.function); }
  /// The functions that the file has made so far.
  [[nodiscard]] const std::deque<Value>& closures() const { return closures_; }
  /// The functions that may register and that were run for a caller.
  [[nodiscard]] const std::set<FunctionId>& followed() const { return followed_; }
  /// Those of the file that are expected to raise.
  [[nodiscard]] const std::set<FunctionId>& failing() const { return failing_; }

 private:
  struct Frame {
    Variables* variables = nullptr;
    Value function = nullptr;
    Value returned = nullptr;
    bool defers_calls = false;  // at the top of an imported module
    bool is_in_decorator = false;
    bool is_in_loop = false;
  };

  [[nodiscard]] const Module& module() const { return *frame_.variables->module; }
  [[nodiscard]] Location locate(Syntax node) const { return module().locate(node); }
  [[nodiscard]] bool may_register(Syntax code);

  // names.cpp
  Value look_up(Syntax name);
  Value global_of(FileId file, std::string_view name);
  Value package_member(const Symbol& package, std::string_view name, Location where);
  void bind(std::string_view name, Value value);
  void declare(Syntax statement);
  void run_import(Syntax statement);
  /// Of a module, which may be outside the tree.
  Value value_of(const Symbol& found, Location where);
  Variables& globals_of(const Module& module);
  void run_module(Variables& globals);
  /// Runs `compute` silently and outside every condition, when its value is first needed.
  Value defer(std::function<Value()> compute, bool may_register, Location where);

  // objects.cpp
  Value member_of(Value type, std::string_view name);
  Value inherited_attribute(Value object, std::string_view name, Location where);
  void initialize_base(Value object, Arguments arguments, Location where);
  Value bound(Value member, Value receiver, Value type, Location where);
  Value function_attribute(Value function, std::string_view name, Location where);
  void set_attribute(Value owner, std::string_view name, Value value);
  Value make_closure(Syntax definition);
  Value make_class(Syntax definition);
  void define(Syntax definition);
  Value decorate(Value decorator, Value target, Location where);
  Value instantiate(Value type, const Arguments& arguments, Location where);

  // expressions.cpp
  Value evaluate(Syntax node);
  Value evaluate_number(Syntax node);
  Value evaluate_string(Syntax node);
  Value evaluate_items(Syntax node, char bracket);
  Value evaluate_dict(Syntax node);
  Value evaluate_subscript(Syntax node);
  Value evaluate_binary(Syntax node, Value left);
  Value evaluate_logical(Syntax node);
  Value evaluate_conditional(Syntax node);
  Value evaluate_comprehension(Syntax node);
  void generate(Syntax comprehension, std::size_t generator, Value result);
  std::optional<bool> test(Syntax condition);

  // arguments.cpp
  Arguments evaluate_arguments(syntax::python::Nodes nodes);
  void spread_keywords(Arguments& arguments, Value dict, Location where);
  void bind_parameters(const Closure& closure, const Arguments& arguments, Variables& locals);

  // calls.cpp
  Value evaluate_call(Syntax node);
  Value call_at(Location site, Value callee, const Arguments& arguments);
  Value call(Value callee, const Arguments& arguments, Location where);
  Value call_closure(Value function, const Arguments& arguments, Location where);
  Value call_method(const Method& method, const Arguments& arguments, Location where);

  // standard_calls.cpp
  Value call_outside(Value callee, const Arguments& arguments, Location where);
  Value call_reflection(std::string_view name, const Arguments& arguments, Location where);
  Value call_function_tool(std::string_view name, const Arguments& arguments, Location where);
  Value call_unseen(Value callee, const Arguments& arguments, Location where);

  // statements.cpp
  Flow execute(Syntax statement);
  Flow execute_block(Syntax block);
  void assign(Syntax target, Value value);
  void unpack(Syntax targets, Value value);
  [[nodiscard]] bool is_switch(Syntax condition);
  Flow execute_if(syntax::python::Nodes arms, std::size_t first);
  Flow execute_with(Syntax statement);
  Flow execute_try(Syntax statement);
  Flow execute_for(Syntax loop);
  Flow repeat_unknown(Syntax loop, Syntax body, Value item);
  Flow fork(std::size_t arms, Condition condition, const std::function<Flow(std::size_t)>& run);

  const Modules& modules_;
  const Module& root_;
  Heap& heap_;
  Surroundings& surroundings_;
  Paths paths_{heap_};
  Frame frame_;
  bool is_silent_ = false;
  bool expects_error_ = false;
  std::vector<Location> sites_;
  std::vector<FunctionId> running_;
  std::unordered_map<FileId, Variables*> globals_;
  std::unordered_map<Value, Value> specimens_;  // for each class, the `self` of `speculate`
  std::deque<Symbol> packages_;
  std::deque<Value> closures_;
  std::set<FunctionId> followed_;
  std::set<FunctionId> failing_;
};

}  // namespace schemacheck::registration::python::evaluator
