#pragma once

#include "analysis/engine.hpp"

/// Places: variables, their parts, and the elements of tensors.
namespace schemacheck::analysis {

/// What the place holds. Anything else is its own value.
Value load(Engine& engine, Value place);
void store(Engine& engine, Value place, Value value, support::Location where);

/// The place or the address with one more step.
Value part_place(Engine& engine, Value place, const Entry& step);
Value address_of(Engine& engine, Value place);
Value dereference(Engine& engine, Value pointer, support::Location where);
Value field(Engine& engine, Value object, std::string_view name, support::Location where);
/// Any subscript of a tensor that `is_target` of an assignment gives a view.
Value subscript(Engine& engine, Value object, std::span<const Value> subscripts,
                support::Location where, bool is_target = false);
/// The address that many elements further.
Value advanced(Engine& engine, Value address, Value count);

/// The place of the container behind a Python object or a C++ array. Anything else stays.
Value container_place(Engine& engine, Value value);
inline Value contents(Engine& engine, Value value) {
  return load(engine, container_place(engine, value));
}
/// The address of a new cell, which is how Python holds whatever can change.
Value allocate(Engine& engine, Value content);
Value new_tensor(Engine& engine, Value metadata);
/// Whether it is an array of NumPy's.
bool is_array(const Values& values, Value value);
/// The memory in a value or in its elements, as a kernel receives it.
Value in_form(Engine& engine, Value value, Form form);
/// A tensor on the same memory. Anything else gives a new one.
Value view_of(Engine& engine, Value tensor, Value metadata, Certainty most = Certainty::Certain);

}  // namespace schemacheck::analysis
