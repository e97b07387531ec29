#pragma once

#include "analysis/values.hpp"

/// The parts of containers and objects. A step is a field's key, or `subscript_key` with a value.
namespace schemacheck::analysis {

Value part_of(Values& values, Value whole, const Entry& step);
Value with_part(Values& values, Value whole, const Entry& step, Value part);

inline Value item_of(Values& values, Value container, Value subscript) {
  return part_of(values, container, {subscript_key, subscript});
}
/// A field that nothing has assigned since its object was made without arguments. Such an object
/// has `None` at `rest_key`.
inline bool is_unset_field(Value value) {
  return value->is(ir::Operator::Item) && (*value)[0]->is(Kind::None);
}
/// Any one of the elements, fields or values of a dictionary.
Value any_element(Values& values, Value container);
/// The dictionary with the items of another.
Value updated(Values& values, Value dict, Value more);
Value concatenated(Values& values, Value left, Value right);

/// With no memory in it more certain than that.
Value doubted(Values& values, Value value, Certainty most = Certainty::Doubtful);

/// Applies the function to the memory in a value, at any depth.
template <typename Function>
Value map_memory(Values& values, Value value, const Function& function) {
  if (value->reach.memory() == 0) return value;
  if (value->is(Kind::Memory)) return function(value);
  EntryList entries(value->entries.begin(), value->entries.end());
  for (Entry& entry : entries) entry.value = map_memory(values, entry.value, function);
  return values.with_parts(value, entries);
}

/// The memory with its `Access` edited.
template <typename Edit>
Value with_access(Values& values, Value memory, const Edit& edit) {
  Term term = *memory;
  edit(term.access);
  if (term.access == memory->access) return memory;
  if (term.is(Form::Tensor)) term.type = Name::Tensor;
  if (term.is(Form::Tensor) == memory->is(Form::Tensor)) return values.make(term, term.entries);
  if (term.is(Form::Tensor)) return values.make(term, {values.symbol()});
  term.type = Name::Empty;
  return values.make(term);
}

}  // namespace schemacheck::analysis
