#include "project/effects/value.hpp"

#include <bit>
#include <functional>
#include <string_view>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::project::effects {

Known known_of_literal(std::string_view text) {
  if (text == "True") return Known::True;
  if (text == "False") return Known::False;
  if (text == "None") return Known::None;
  return !text.empty() && (support::is_digit(text.front()) || text.front() == '-') ? Known::Number
                                                                                   : Known::Nothing;
}

bool Atom::operator==(const Atom& other) const {
  return argument == other.argument && form == other.form && path == other.path &&
         is_certain == other.is_certain && is_view == other.is_view && is_const == other.is_const &&
         is_singled_out == other.is_singled_out && node == other.node &&
         (form != Form::Lambda || frame == other.frame);
}

void Value::add(const Atom& atom) {
  if (std::ranges::find(atoms, atom) == atoms.end()) atoms.push_back(atom);
}

void Value::add_all(const Value& other) {
  for (const Atom& atom : other.atoms) add(atom);
}

void Value::join(const Value& other) {
  add_all(other);
  if (known != other.known) known = Known::Nothing;
}

Value Value::copied() && {
  std::erase_if(atoms, [](const Atom& atom) { return atom.is(Form::Element); });
  for (Atom& atom : atoms) {
    if (atom.is(Form::Row)) atom.form = Form::Accessor;
  }
  return std::move(*this);
}

Value Value::uncertain() const {
  return select([](Atom& atom) {
    atom.is_certain = !atom.is_memory();
    return true;
  });
}

Value Value::at(Key key) const {
  return select([&](Atom& atom) {
    const Key first = atom.path[0];
    atom.step_in();
    return first != 0 && (first == key || first == any_element || key == any_element);
  });
}

void Fingerprint::add(std::uint64_t word) {
  hash_ = (std::rotl(hash_, 27) ^ word) * 0x9E3779B97F4A7C15U + 1;
  hash_ ^= hash_ >> 32U;
}

void Fingerprint::add(const Value& value) {
  add(value.atoms.size() << 8U | static_cast<std::size_t>(value.known));
  for (const Atom& atom : value.atoms) {
    for (const Key key : atom.path) {
      if (key != 0) add(key);
    }
    add(std::uint64_t{atom.argument} << 16U | static_cast<std::uint64_t>(atom.form) << 8U |
        (atom.is_certain ? 1U : 0U) | (atom.is_view ? 2U : 0U) | (atom.is_const ? 4U : 0U) |
        (atom.is_singled_out ? 8U : 0U));
    if (atom.form == Form::Lambda) {
      add(atom.node);
      add(atom.frame);
    } else if (atom.node != nullptr) {
      // Not by address, or each arm of a dispatch would be a different input.
      add(std::hash<std::string_view>()(atom.node->name));
      add(atom.node->where.file);
      if (atom.form == Form::Deferred) add(atom.node->where.span.begin);
    }
  }
}

}  // namespace schemacheck::project::effects
