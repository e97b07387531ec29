#pragma once

#include <optional>
#include <string_view>

#include "registration/python/evaluator/heap.hpp"

/// Python's operators, containers and built-in functions. Operands are forced.
namespace schemacheck::registration::python::evaluator {

using syntax::python::Op;

/// `bool(value)`, if it is known.
std::optional<bool> truth_of(Value value);
Value truth_value(Heap& heap, std::optional<bool> truth, Location where);

Value apply_unary(Heap& heap, Op op, Value operand, Location where);
Value apply_binary(Heap& heap, Op op, Value left, Value right, Location where);
Value apply_comparison(Heap& heap, Op op, Value left, Value right, Location where);

/// What iterating over the value gives. An unknown item stands for any number of them.
Items items_of(Heap& heap, Value value);
Value item_at(Heap& heap, Value container, Value key, Location where);
/// The bounds may be absent.
Value slice_of(Heap& heap, Value sequence, Value lower, Value upper, Location where);
void set_item(Heap& heap, Value container, Value key, Value value);
/// Adds the entries of `source` to a dict.
void update_dict(Heap& heap, Value dict, Value source);

/// These give null if the result is not known.
Value call_container_method(Heap& heap, Value self, std::string_view name,
                            const Arguments& arguments, Location where);
Value call_builtin(Heap& heap, std::string_view name, const Arguments& arguments, Location where);

}  // namespace schemacheck::registration::python::evaluator
