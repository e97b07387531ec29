#pragma once

#include <deque>
#include <functional>
#include <set>
#include <unordered_map>

#include "registration/python/evaluator/paths.hpp"

/// The parts of an `Interpreter`. They call one another, as Python's own constructs do.
namespace schemacheck::registration::python::evaluator {

struct Interpreter;

/// A `Def` or a `Lambda`, by its file and its node.
using FunctionId = std::pair<FileId, std::uint32_t>;

inline FunctionId id_of(const Closure& closure) {
  return {closure.module().file(), closure.node.id()};
}

struct Frame {
  Variables* variables = nullptr;
  Value function = nullptr;
  Value returned = nullptr;
  bool defers_calls = false;  // at the top of an imported module
  bool is_in_decorator = false;
  bool is_in_loop = false;
};

/// What each part knows of the running code.
class Part {
 public:
  explicit Part(Interpreter& run);

 protected:
  [[nodiscard]] const Module& module() const { return *frame_.variables->module; }
  [[nodiscard]] Location locate(Syntax node) const { return module().locate(node); }
  [[nodiscard]] bool may_register(Syntax code);
  /// Runs `compute` silently and outside every condition, when its value is first needed.
  Value defer(std::function<Value()> compute, bool may_register, Location where);
  Flow fork(std::size_t arms, Condition condition, const std::function<Flow(std::size_t)>& run) {
    return paths_.fork(arms, condition, frame_.variables, run);
  }

  Interpreter& run_;
  Heap& heap_;
  Paths& paths_;
  Frame& frame_;
};

/// The values of variables. Which module or external name stands behind one, `Modules` says.
class Scopes : Part {
 public:
  using Part::Part;

  /// Runs the statements of the file, and gives its globals.
  Variables& run_root();
  Value look_up(Syntax name);
  Value package_member(const Symbol& package, std::string_view name, Location where);
  void bind(std::string_view name, Value value);
  void declare(Syntax statement);
  void run_import(Syntax statement);

 private:
  Value global_of(FileId file, std::string_view name);
  Value value_of(const Symbol& found, Location where);
  Variables& globals_of(const Module& imported);
  void run_module(Variables& globals);

  std::unordered_map<FileId, Variables*> globals_;
  std::deque<Symbol> packages_;
};

/// Functions, classes, instances and their attributes.
class Objects : Part {
 public:
  using Part::Part;

  Value attribute(Value owner, std::string_view name, Location where);
  void set_attribute(Value owner, std::string_view name, Value value);
  Value member_of(Value type, std::string_view name);
  Value bound(Value member, Value receiver, Value type, Location where);
  Value make_closure(Syntax definition);
  void define(Syntax definition);
  Value instantiate(Value type, const Arguments& arguments, Location where);
  void initialize_base(Value object, Arguments arguments, Location where);
  /// The functions that the file has made so far.
  [[nodiscard]] const std::deque<Value>& closures() const { return closures_; }

 private:
  Value inherited_attribute(Value object, std::string_view name, Location where);
  Value function_attribute(Value function, std::string_view name, Location where);
  Value make_class(Syntax definition);
  Value decorate(Value decorator, Value target, Location where);

  std::deque<Value> closures_;
};

class Expressions : Part {
 public:
  using Part::Part;

  Value evaluate(Syntax node);
  /// The value of an expression that has no effect, such as a hint.
  Value evaluate_in(Variables& scope, Syntax expression);
  Value evaluate_binary(Syntax node, Value left);
  std::optional<bool> test(Syntax condition);

 private:
  Value evaluate_number(Syntax node);
  Value evaluate_string(Syntax node);
  Value evaluate_items(Syntax node, char bracket);
  Value evaluate_dict(Syntax node);
  Value evaluate_subscript(Syntax node);
  Value evaluate_logical(Syntax node);
  Value evaluate_conditional(Syntax node);
  Value evaluate_comprehension(Syntax node);
  void generate(Syntax comprehension, std::size_t position, Value result);
};

/// Carries arguments from a call to the parameters.
class ArgumentBinder : Part {
 public:
  using Part::Part;

  Arguments evaluate_arguments(syntax::python::Nodes nodes);
  void bind_parameters(const Closure& closure, const Arguments& arguments, Variables& locals);

 private:
  void spread_keywords(Arguments& arguments, Value dict, Location where);
};

/// Calls of the project's own code, and their stack.
class Calls : Part {
 public:
  using Part::Part;

  Value evaluate_call(Syntax node);
  Value call_at(Location site, Value callee, const Arguments& arguments);
  Value call(Value callee, const Arguments& arguments, Location where);
  /// Calls a function of the file with unknown arguments, as external code may.
  Value speculate(Value function, bool is_silent);
  /// Calls `use` for each alternative of `value`, as the arms of a condition, and merges the
  /// results.
  Value for_each_alternative(Value value, const std::function<Value(Value)>& use);

  /// The calls and decorators that are running, outermost first.
  [[nodiscard]] const std::vector<Location>& sites() const { return sites_; }
  /// The functions that may register and that were run for a caller.
  [[nodiscard]] const std::set<FunctionId>& followed() const { return followed_; }
  /// Those of the file that are expected to raise.
  [[nodiscard]] const std::set<FunctionId>& failing() const { return failing_; }

 private:
  Value call_closure(Value function, const Arguments& arguments, Location where);
  Value call_method(const Method& method, const Arguments& arguments, Location where);

  std::vector<Location> sites_;
  std::vector<FunctionId> running_;
  std::unordered_map<Value, Value> selves_;  // for each class, the `self` of `speculate`
  std::set<FunctionId> followed_;
  std::set<FunctionId> failing_;
};

/// Calls of Python's own library, and of what is not known at all.
class StandardLibrary : Part {
 public:
  using Part::Part;

  Value call_external(Value callee, const Arguments& arguments, Location where);
  Value call_unresolved(Value callee, const Arguments& arguments, Location where);

 private:
  Value call_reflection(std::string_view name, const Arguments& arguments, Location where);
  Value call_function_tool(std::string_view name, const Arguments& arguments, Location where);
};

class Statements : Part {
 public:
  using Part::Part;

  Flow execute(Syntax statement);
  Flow execute_block(Syntax block);
  void assign(Syntax target, Value value);

 private:
  void unpack(Syntax targets, Value value);
  [[nodiscard]] bool is_switch(Syntax condition);
  Flow execute_if(syntax::python::Nodes arms, std::size_t first);
  Flow execute_with(Syntax statement);
  Flow execute_try(Syntax statement);
  Flow execute_for(Syntax loop);
  Flow repeat_unknown(Syntax loop, Value item);
};

}  // namespace schemacheck::registration::python::evaluator
