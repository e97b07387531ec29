#pragma once

#include <functional>
#include <optional>

#include "analysis/engine.hpp"

/// Calls, from finding the callee to entering it.
namespace schemacheck::analysis {

// calls.cpp
Value evaluate_call(Engine& engine, const ir::Node& node);
Value call_value(Engine& engine, Value callee, const Call& call);
/// Runs the calls that were put off, and replaces parameters, so that the value can be inspected.
Value force(Engine& engine, Value value);
const ir::Target& resolve(Engine& engine, Value global);
/// What a global variable or constant is. Null if it is neither.
Value value_of_global(Engine& engine, Value global);
/// The type that a C++ class gives that name, or that its field has.
Value member_of(Engine& engine, Value type, std::string_view name);

// methods.cpp
/// Calls or constructs a member of a C++ class. If it is not known, it is guessed from its name.
Value call_member(Engine& engine, Value member, const Call& call);
/// `type` is the `Global` of the object's declared type, or null.
Value call_method(Engine& engine, Value object, const Call& call, Value type = nullptr);
Value call_static(Engine& engine, Value object, const Call& call, Value type);
/// The name with which an object was made or declared. Nothing is looked up.
Value written_class(Engine& engine, Value object);
/// Whether the call has a model that needs no lookup.
bool has_plain_model(Engine& engine, Value object, std::string_view name);
/// Empty unless the object's class is the project's and has the method.
std::optional<Value> call_own_method(Engine& engine, Value object, const Call& call);
/// The call with its template arguments as those of the class.
Call as_member(const Call& call, Values& values);
/// `pointer`, `accessor` or `dict`, as models name those; otherwise empty.
std::string_view kind_name(Value value);
Value construct(Engine& engine, Value type, const Call& call);
/// The field at that position of the object's class, as unpacking takes it.
Value member_at(Engine& engine, Value object, std::size_t position);
void destroy(Engine& engine, Value place, support::Location where);

// functions.cpp
/// Runs each of the overloads that may be meant. Empty if none can take the call.
std::optional<Value> enter_any(Engine& engine, const ir::Functions& functions, const Call& call,
                               Value object = nullptr);
/// `exits`, if given, receives each `return`.
Value enter(Engine& engine, const semantic::Function& function, const Call& call,
            std::vector<Exit>* exits = nullptr);
/// Starts an analysis. `visit` sees each way in which the function returns, on its paths.
void run_function(Engine& engine, const semantic::Function& function,
                  const std::function<Call()>& make_call,
                  const std::function<void(const Exit&)>& visit);
Value enter_closure(Engine& engine, Value closure, const Call& call);

// summaries.cpp
struct Invocation {
  const ir::Body* body = nullptr;
  const ir::Routine* routine = nullptr;
  const Frame* frame = nullptr;  // of a closure
  /// For the routine's parameters, template parameters and class parameters. Null for a default.
  std::vector<Value> arguments{};
  std::vector<Exit>* exits = nullptr;
  bool is_statement = false;
};
/// Applies a summary of the routine, which is made first if none fits.
Value invoke(Engine& engine, Invocation invocation, const Call& call);

// unknown_calls.cpp
Value call_unknown(Engine& engine, const Call& call,
                   Event::Kind why = Event::Kind::UnknownFunction);
/// Gives the arguments to code that is not followed.
void hand_over(Engine& engine, const Call& call, Event::Kind why);
/// Says whether the object is a functor of the project, which then may run.
bool may_call_functor(Engine& engine, Value object, const Call& call);
/// Runs a closure or a functor any number of times, with arguments that are not known.
void may_call(Engine& engine, Value callee, const Call& call);

// operators.cpp
Value call_operator(Engine& engine, const semantic::OperatorName& name, const Call& call);
/// A value for each argument of the schema, in terms of its position.
std::vector<Value> arguments_of(Engine& engine, const Schema& schema);
/// How the dispatcher calls the kernel.
Call kernel_call(Engine& engine, const Schema& schema, const Kernel& kernel,
                 std::span<const Value> arguments, const Call& from);
void run_kernel(Engine& engine, const Schema& schema, const Kernel& kernel,
                std::span<const Value> arguments, const std::function<void(const Exit&)>& visit);
/// Whether the type is `Tensor` under any `[]` and `?`.
bool holds_tensors(Type type);

// modelled_calls.cpp
/// As the parameters of models name it. Empty if it is not known.
std::string_view type_name(Engine& engine, Value value);
/// The position of the parameter that takes an argument, or their count if none does.
std::size_t parameter_of(const models::Model& model, const Call& call, std::size_t argument);
/// Null if it is not known.
Value default_of(Values& values, const models::Parameter& parameter);
Value call_model(Engine& engine, models::Overloads overloads, const Call& call);

}  // namespace schemacheck::analysis
