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
         trust == other.trust && is_compiled == other.is_compiled && is_view == other.is_view &&
         is_const == other.is_const && is_singled_out == other.is_singled_out &&
         node == other.node && (form != Form::Lambda || frame == other.frame);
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
    if (!atom.is(Form::Row)) continue;
    atom.form = Form::Accessor;
    atom.is_view = true;
  }
  return std::move(*this);
}

Value Value::uncertain(Trust most) const {
  return select([&](Atom& atom) {
    if (atom.is_memory()) atom.doubt(most);
    return true;
  });
}

Value Value::recast(Form form) const {
  return select([&](Atom& atom) {
    if (!atom.is_direct() || !atom.is_memory()) return true;
    atom.is_view = form == Form::Tensor;
    return std::exchange(atom.form, form) != Form::Element;
  });
}

bool Value::mixes_at(Key key) const {
  const Atom* first = nullptr;
  return has([&](const Atom& atom) {
    if (!atom.is_memory() || atom.path[0] != key) return false;
    if (first == nullptr) first = &atom;
    return first->argument != atom.argument;
  });
}

std::size_t Value::positions() const {
  std::size_t count = 0;
  for (const Atom& atom : atoms) {
    if (atom.has_position()) count = std::max(count, position_of(atom.path[0]) + 1);
  }
  return count;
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
        static_cast<std::uint64_t>(atom.trust) << 4U | (atom.is_compiled ? 1U : 0U) |
        (atom.is_view ? 2U : 0U) | (atom.is_const ? 4U : 0U) | (atom.is_singled_out ? 8U : 0U));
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
