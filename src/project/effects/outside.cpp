#include <algorithm>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

using Role = torch::Outside::Role;

constexpr std::size_t max_written = 29;  // the positions that a table can name

}  // namespace

Value Interpreter::call_outside(const torch::Outside& outside, const Call& call) {
  Value first = call.arguments.empty() ? Value() : call.arguments[0].value;
  switch (outside.role) {
    case Role::Unknown: return call_unseen(call);
    case Role::Reads:
    case Role::Prints: break;
    case Role::Counts: return {.known = Known::Number};
    case Role::Writes: write_arguments(outside, call); break;
    case Role::Binds:
      if (matters(call.without_first(1))) return call_unseen(call);
      // More positional arguments would shift those of the call.
      return call.positional_count() == 1 ? first : Value();
    case Role::Compiles:
      return forced(first).select([](Atom& atom) {
        atom.is_compiled = !atom.is_memory();
        return true;
      });
    case Role::Aten: return call_aten(torch::last_name(call.name), call);
    case Role::Passes: return call.everything();
    case Role::Wraps: return call.everything().filter(&Atom::is_memory).recast(Form::Accessor);
    case Role::Unwraps: return first.recast(Form::Pointer);
    case Role::Adopts: return first.recast(Form::Tensor);
    case Role::Keeps: return first;
    case Role::Tuple: return make_tuple(call);
    case Role::Zip: return zip(call, 0);
    case Role::Enumerate: return zip(call, 1);
    case Role::List: return call.has_braces ? make_tuple(call) : make_list(call.everything());
    case Role::Stores: return add_to_container(call);
    case Role::Item: return item_of(call);
    case Role::Launches: launch_from_array(call); break;
  }
  return {};
}

void Interpreter::write_arguments(const torch::Outside& outside, const Call& call) {
  const std::size_t count = call.positional_count();
  std::uint32_t positions = outside.positions;
  const std::uint32_t last = count > 0 && count < max_written ? 1U << (count - 1) : 0;
  if (positions == torch::Outside::last) positions = last;
  if (positions == torch::Outside::before_last) positions = last >> 1U;
  if (positions == torch::Outside::first_memory) {
    const Value& object = call.arguments[0].value;
    const bool is_memory =
        object.has([](const Atom& atom) { return atom.is_memory() && atom.is_direct(); });
    positions = is_memory || frame().is_python() ? 0b1U : 0b110U;
  }
  for (std::size_t position = 0; position < call.arguments.size(); ++position) {
    const Passed& passed = call.arguments[position];
    const bool is_listed = position < max_written && (positions >> position & 1U) != 0;
    if (passed.keyword.empty() ? !is_listed : passed.keyword != outside.keyword) continue;
    // An element is a value to store, unless it comes first.
    const Value target = passed.value.filter([&](const Atom& atom) {
      if (atom.is_direct()) return position == 0 || atom.form != Form::Element;
      return atom.form == Form::Tensor && !atom.is_in_field();
    });
    write_all(target, call.event(Event::Kind::WrittenBy));
    ledger_.lose(passed.value);
  }
  run_handed(call.everything(), call);
}

Value Interpreter::call_aten(std::string_view name, const Call& call) {
  using torch::TensorUse;
  const Event written = call.event(Event::Kind::WrittenBy);
  const Value all = call.everything();
  run_handed(all, call);
  ledger_.lose(all.filter([](const Atom& atom) { return atom.form == Form::Pointer; }));

  const bool is_python = frame().is_python();
  const Passed* out = is_python                 ? call.find(std::nullopt, "out")
                      : name.ends_with("_out")  ? call.find(0, {})
                      : name.ends_with("_outf") ? call.find(call.arguments.size() - 1, {})
                                                : nullptr;
  if (out != nullptr) {
    write_all(out->value, written);
    // C++ has no keywords, so any neighbour may be a second output.
    if (!is_python) ledger_.lose(all);
    return out->value;
  }
  const Passed* subject = call.find(0, "input");
  if (subject == nullptr) subject = call.find(std::nullopt, "tensor");
  TensorUse use = torch::tensor_use(name);
  if (const Passed* flag = call.find(std::nullopt, "inplace");
      flag != nullptr && flag->value.known != Known::False) {
    use = flag->value.known == Known::True ? TensorUse::InPlace : TensorUse::Leaks;
  }
  if (use == TensorUse::Leaks || name == "set_" || name == "set_data" ||
      name.starts_with("_fused_")) {
    ledger_.lose(all);
  }
  if (subject == nullptr || use == TensorUse::Reads) {
    const bool makes_tensor = name.starts_with("empty") || name.starts_with("zeros") ||
                              name.starts_with("new_") || name.starts_with("ones") ||
                              name.starts_with("full") || name == "clone";
    return {.known = makes_tensor ? Known::Tensor : Known::Nothing};
  }
  if (name.starts_with("_foreach_") && use == TensorUse::InPlace)
    write_all(subject->value, written);
  return use_tensor(subject->value, use, written);
}

}  // namespace schemacheck::project::effects
