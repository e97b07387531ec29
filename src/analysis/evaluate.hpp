#pragma once

#include <functional>

#include "analysis/engine.hpp"

/// Statements and expressions.
namespace schemacheck::analysis {

Value evaluate(Engine& engine, const ir::Node& node);
/// The same, but an expression that names a place gives that place.
Value locate(Engine& engine, const ir::Node& node);

/// The sequence that a `Spread` stands for.
Value spread_elements(Engine& engine, const ir::Node& node);
/// The values of template arguments, as `Call::templates` holds them.
EntryList template_arguments(Engine& engine, ir::Nodes arguments);

/// Runs a node from `Declare` on.
Value execute(Engine& engine, const ir::Node& node);
/// The current paths raise where the condition holds.
void raise(Engine& engine, Condition condition);
/// Inside a `try`, what comes next may raise.
void may_raise(Engine& engine);

void run_loop(Engine& engine, const ir::Node& node);
void run_each(Engine& engine, const ir::Node& node);
/// Runs `pass` at least once, until another pass could show nothing new. It gives the condition
/// for going on. `size` is the steps of a pass.
void iterate(Engine& engine, support::Location where, std::size_t size,
             const std::function<Condition()>& pass);

/// The condition under which a test of the value succeeds.
Condition test(Engine& engine, Value value);
/// The same for the condition of a branch, which tracing must be able to decide.
Condition decide(Engine& engine, Value value, support::Location where);
Value unary(Engine& engine, ir::Operator op, Value operand, support::Location where);
Value binary(Engine& engine, ir::Operator op, Value left, Value right, support::Location where);
/// The name of the method that overloads the operator in C++.
std::string_view overloaded_name(ir::Operator op, bool is_update);
/// What a variable of that type holds when it is given the value or the place.
Value convert(Engine& engine, Value value, ir::Conversion conversion, support::Location where);

}  // namespace schemacheck::analysis
