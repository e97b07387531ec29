#include <algorithm>
#include <utility>

#include "project/effects/interpreter.hpp"

namespace schemacheck::project::effects {
namespace {

constexpr int max_hops_to_variable = 32;

}  // namespace

void Interpreter::write_all(const Value& value, const Event& event) {
  for (const Atom& atom : value.atoms()) {
    if (atom.is_memory()) ledger_.write(atom, event);
  }
}

void Interpreter::assign(const Node& target, Value value, bool is_new) {
  if (target.step == Step::Local) {
    Value& variable = frame().variables[target.index];
    if (!is_new && variable.has(&Atom::is_place)) {
      write_all(variable.filter(&Atom::is_place), {Event::Kind::Stored, target.where});
      return;
    }
    // Too much can change a C++ variable unseen for its constant to be trusted.
    if (!frame().is_python() && value.known < Known::Tensor) value.known = Known::Nothing;
    if (!is_new) deposit(target, value);
    journal_.set(variable, value, is_new && !frame().is_python());
  } else if (target.step == Step::Group && depth_ < max_depth) {
    ++depth_;
    bool has_rest = false;
    for (std::size_t position = 0; position < target.operand_count; ++position) {
      const Node& part = frame().operand(target, position);
      has_rest |= part.step == Step::Spread;
      // C++ also binds the fields of a class, whose order is not known here.
      const Value item = element(value, position_key(position), true);
      const bool is_exact = !has_rest && (frame().is_python() || !value.has(&Atom::is_in_field));
      const Value taken = is_exact ? item : value.at(any_element).uncertain();
      if (part.step == Step::Spread) {
        assign(frame().operand(part, 0), wrap(taken, any_element), is_new);
      } else {
        assign(part, taken, is_new);
      }
    }
    --depth_;
  } else {
    assign_part(target, value);
  }
}

/// Assigns to a field, an element or whatever a call gives.
void Interpreter::assign_part(const Node& target, const Value& value) {
  const bool is_subscript = target.step == Step::Index && target.operand_count > 1;
  const Value old = is_subscript ? write_subscripted(target) : evaluate(target);
  const bool is_temporary = target.step == Step::Call;
  const Value stored = old.filter([&](const Atom& atom) {
    return atom.is_place() || (is_temporary && atom.is(Form::Tensor) && atom.is_view);
  });
  write_all(stored, {Event::Kind::Stored, target.where});
  if (target.step == Step::Field && frame().operand(target, 0).step == Step::Local &&
      !old.is_empty()) {
    Value& object = frame().variables[frame().operand(target, 0).index];
    const Key key = key_of(target.name);
    journal_.set(object, object.filter([&](const Atom& atom) { return atom.path[0] != key; }));
  }
  if (!stored.is_empty())
    return ledger_.lose(value.filter([](const Atom& atom) { return atom.form == Form::Pointer; }));
  if (!value.is_empty()) deposit(target, value);
}

/// Any subscript of a tensor is a store, also one that would read a copy. Gives the old value.
Value Interpreter::write_subscripted(const Node& target) {
  const Value container = evaluate(target, 0);
  for (std::size_t operand = 1; operand < target.operand_count; ++operand)
    evaluate(target, operand);
  write_all(container.filter([](const Atom& atom) { return atom.is(Form::Tensor); }),
            {Event::Kind::Stored, target.where});
  return element(container, subscript_key(target), true);
}

Value Interpreter::update(const Node& node) {
  const Value added = evaluate(node, 1);
  const Node& target = frame().operand(node, 0);
  const bool is_subscript = target.step == Step::Index && target.operand_count > 1;
  Value old = is_subscript ? write_subscripted(target) : evaluate(target);
  write_all(old.filter([](const Atom& atom) { return atom.is_place() || atom.is(Form::Tensor); }),
            {Event::Kind::Stored, target.where});
  // A list takes the elements of another, and an integer may become an address.
  Value gained = added.filter([](const Atom& atom) { return atom.is(Form::Pointer); });
  if (frame().is_python()) gained.add_all(wrap(added.at(any_element), any_element));
  if (target.step == Step::Local || !gained.is_empty()) deposit(target, gained);
  if (old.known < Known::Number) old.known = Known::Nothing;
  return old;
}

void Interpreter::refer(const Node& node) {
  const Node& reference = frame().operand(node, 0);
  if (node.operand_count < 2) return;
  const Node& referent = frame().operand(node, 1);
  Value value = evaluate(referent);
  value.known = Known::Nothing;
  journal_.set(frame().variables[reference.index], value, true);
  const std::pair entry(reference.index, &referent);
  if (std::ranges::find(frame().referents, entry) == frame().referents.end())
    frame().referents.push_back(entry);
}

/// Adds to what a place may hold, in the variable that it is part of.
void Interpreter::deposit(const Node& place, const Value& value, int hops) {
  if (hops == max_hops_to_variable || ++steps_ >= max_steps) return ledger_.lose(value);
  if (place.step == Step::Local) {
    Value more = frame().variables[place.index];
    more.add_all(value);
    if (more.known < Known::Number) more.known = Known::Nothing;
    journal_.set(frame().variables[place.index], more);
    for (const auto& [slot, referent] : frame().referents) {
      if (slot == place.index && !value.is_empty()) deposit(*referent, value, hops + 1);
    }
    return;
  }
  if (place.step == Step::Global && frame().is_python()) {
    stored_code_[{place.where.file, place.name}].add_all(
        value.filter([](const Atom& atom) { return !atom.is_memory(); }));
  }
  if (place.step == Step::Call) {  // a tensor that is filled with addresses
    const Node& callee = frame().operand(place, 0);
    if (callee.step == Step::Field && torch::tensor_use(callee.name) == torch::TensorUse::Pointer)
      return deposit(frame().operand(callee, 0), value, hops + 1);
  }
  const bool has_base = place.step == Step::Field || place.step == Step::Index ||
                        place.step == Step::Address || place.step == Step::Either ||
                        place.step == Step::Offset;
  if (!has_base || place.operand_count == 0) return ledger_.lose(value);
  const Node& base = frame().operand(place, 0);
  if (place.step == Step::Field) return deposit(base, wrap(value, key_of(place.name)), hops + 1);
  if (place.step == Step::Address) {
    return deposit(base, value.select([](Atom& atom) {
      if (atom.path[0] == any_element) atom.step_in();
      return true;
    }),
                   hops + 1);
  }
  if (place.step != Step::Index) return deposit(base, value, hops + 1);

  const Known known =
      base.step == Step::Local ? frame().variables[base.index].known : Known::Nothing;
  if (known == Known::Tensor && place.operand_count > 1) return;  // which copies the values
  const bool is_python = frame().is_python();
  const auto is_object_part = [&](const Atom& atom) { return !is_python && !atom.is_direct(); };
  Value held = value.select([&](Atom& atom) {
    // It may still be a tensor that is subscripted.
    if (atom.is(Form::Tensor) && known != Known::Container) atom.doubt();
    // What came out of an accessor is now surely a number.
    return !is_object_part(atom) && !(atom.is(Form::Accessor) && atom.is_view);
  });
  // An address may go into a table in other memory, from which anything may load it.
  if (!is_python)
    ledger_.lose(held.filter([](const Atom& atom) { return atom.is(Form::Pointer); }));
  held = wrap(held, subscript_key(place));
  held.add_all(value.filter(is_object_part));
  deposit(base, held, hops + 1);
}

}  // namespace schemacheck::project::effects
