#include <algorithm>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

using torch::TensorUse;

/// More classes than this with a method of one name say nothing about a call of it.
constexpr std::size_t max_namesakes = 64;

}  // namespace

Value Interpreter::call_method(const Passed& given, const Call& call) {
  const auto is_table = [](const Atom& atom) {
    return atom.form == Form::Pointer && atom.path[0] == any_element;
  };
  if (given.value.has(is_table) && !given.value.has_direct(Form::Tensor) &&
      torch::tensor_use(call.name) == TensorUse::Pointer) {
    return given.value.filter(is_table);
  }
  Passed object = given;
  if (!object.value.has_direct(Form::Tensor)) object.value = forced(object.value);
  const bool is_tensor =
      object.value.has_direct(Form::Tensor) || object.value.known == Known::Tensor;
  if (call.name == "value_or")
    return call_outside({torch::Outside::Role::Passes}, call.with_first(object));
  if (is_tensor && torch::tensor_use(call.name) == TensorUse::Measures && !matters(call))
    return {.known = Known::Number};  // most calls on a tensor
  if (is_tensor) {
    // `x.data<float>()` is the old spelling of `data_ptr`.
    const bool is_old_getter = call.name == "data" && !frame().is_python();
    return call_aten(is_old_getter ? "data_ptr" : call.name, call.with_first(object));
  }
  if (std::optional<Value> result = call_own_method(object, call)) return *result;
  const Value member = object.value.filter(&Atom::is_in_field).at(key_of(call.name));
  if (!member.is_empty()) return invoke(member, call);
  if (object.value.has_direct(Form::Named)) {  // perhaps the handle of an operator
    if (call.name == "typed") return object.value;
    if (call.name == "call" || call.name == "default") return invoke(object.value, call);
  }
  return call_foreign_method(object, call);
}

/// Empty unless the object's class is one of the project's, and has the method.
std::optional<Value> Interpreter::call_own_method(const Passed& object, const Call& call) {
  std::vector<const Function*> methods;
  for (const Atom& atom : object.value.atoms()) {
    if (!atom.is(Form::Instance)) continue;
    for (const Function* method : atom.frame->body->methods(*atom.node, call.name)) {
      if (std::ranges::count(methods, method) == 0) methods.push_back(method);
    }
  }
  return enter_any(methods, call, &object);
}

Value Interpreter::call_foreign_method(const Passed& object, const Call& call) {
  using Role = torch::Outside::Role;
  const torch::Outside outside = torch::outside_method(call.name);
  const Call whole = call.with_first(object);
  const bool is_container = object.value.has(
      [](const Atom& atom) { return atom.is_memory() && atom.path[0] < first_field; });
  if (outside.role == Role::Unknown || (outside.role <= Role::Writes && !is_container)) {
    // The class may depend on a template's argument, so it is any that has such a method.
    const Functions namesakes = frame().body->any_methods(call.name);
    std::optional<Value> result =
        namesakes.size() <= max_namesakes ? enter_any(namesakes, call, &object) : std::nullopt;
    if (result) return *result;
  }
  if (outside.role != Role::Unknown) return call_outside(outside, whole);
  // Only a tensor has such a method, and this one is none of the arguments.
  const TensorUse use = torch::tensor_use(call.name);
  if (use != TensorUse::Reads && object.value.is_empty()) return call_aten(call.name, whole);
  return call_unseen(whole);
}

Value Interpreter::use_tensor(const Value& value, TensorUse use, const Event& event) {
  Value tensors = value.filter([](const Atom& atom) { return atom.is(Form::Tensor); });
  const auto addressed = [&](Form form) {
    const Value addresses = tensors.select([&](Atom& atom) {
      atom.form = form;
      atom.is_view = false;
      atom.is_const = use == TensorUse::ConstPointer;
      return true;
    });
    return ledger_.noted(addresses, {Event::Kind::Addressed, event.where});
  };
  switch (use) {
    case TensorUse::Reads: return {};
    case TensorUse::Measures: return {.known = Known::Number};
    case TensorUse::Leaks: ledger_.lose(tensors); return {};
    case TensorUse::Pointer:
    case TensorUse::ConstPointer: return addressed(Form::Pointer);
    case TensorUse::Accessor: return addressed(Form::Accessor);
    case TensorUse::Same: return tensors;
    case TensorUse::InPlace: write_all(tensors, event); break;
    case TensorUse::Restride:
      write_all(tensors.filter([](const Atom& atom) { return !atom.is_view; }), event);
      break;
    case TensorUse::MaybeCopy: tensors = tensors.uncertain(Trust::Converted); break;
    case TensorUse::Reshape:
    case TensorUse::View:
    case TensorUse::Views:
      tensors = tensors.select([&](Atom& atom) {
        if (use == TensorUse::Reshape && atom.is_view) atom.doubt(Trust::Converted);
        atom.is_view = true;
        return true;
      });
      if (use == TensorUse::Views) return wrap(tensors, any_element);
  }
  tensors.known = Known::Tensor;
  return tensors;
}

}  // namespace schemacheck::project::effects
