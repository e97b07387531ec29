#include "project/effects/value.hpp"

#include <string_view>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::project::effects {

namespace {

constexpr std::size_t max_atoms_of_value = 512;
constexpr std::size_t atoms_in_chunk = 2 * max_atoms_of_value;
constexpr std::size_t max_chunks = 256;

thread_local AtomStore* store = nullptr;

static_assert(offsetof(Atom, trail) == 20, "atoms are compared by their bytes, so none is padding");

}  // namespace

AtomStore::AtomStore() { store = this; }
AtomStore::~AtomStore() { store = nullptr; }

void AtomStore::append(Value& value, const Atom& atom) {
  if (value.count == max_atoms_of_value || full_.size() == max_chunks) {
    has_overflowed_ = true;
    return;
  }
  if (latest_.size() + value.count >= latest_.capacity()) {
    full_.push_back(std::exchange(latest_, {}));
    latest_.reserve(atoms_in_chunk);
  }
  // The latest value grows in place, as its copies keep their own counts.
  const Atom* const end = latest_.data() + latest_.size();
  if (latest_.empty() || value.first + value.count != end) {
    for (const Atom& earlier : value.atoms()) latest_.push_back(earlier);
    value.first = end;
  }
  latest_.push_back(atom);
  ++value.count;
}

Known known_of_literal(std::string_view text) {
  if (text == "True") return Known::True;
  if (text == "False") return Known::False;
  if (text == "None") return Known::None;
  return !text.empty() && (support::is_digit(text.front()) || text.front() == '-') ? Known::Number
                                                                                   : Known::Nothing;
}

Value Value::of(const Atom& atom, Known known) {
  Value value{.known = known};
  value.append(atom);
  return value;
}

bool Value::operator==(const Value& other) const {
  return known == other.known && count == other.count &&
         (first == other.first || std::ranges::equal(atoms(), other.atoms()));
}

void Value::append(const Atom& atom) { store->append(*this, atom); }

void Value::add(const Atom& atom) {
  if (std::find(first, first + count, atom) == first + count) append(atom);
}

void Value::add_all(const Value& other) {
  if (is_empty() || (first == other.first && count < other.count)) *this = other.with(known);
  if (first == other.first) return;
  const std::span<const Atom> own = atoms();
  for (std::size_t index = 0; index < other.count; ++index) {
    const Atom& atom = other.first[index];
    // The two are often made from one value, and then in the same order.
    if (index < own.size() && own[index] == atom) continue;
    if (std::ranges::find(own, atom) == own.end()) append(atom);
  }
}

void Value::join(const Value& other) {
  add_all(other);
  if (known != other.known) known = Known::Nothing;
}

Value Value::copied() const {
  if (!has(&Atom::is_place)) return *this;
  const Value copy = select([](Atom& atom) {
    if (atom.is(Form::Row)) {
      atom.form = Form::Accessor;
      atom.is_view = true;
    }
    return !atom.is(Form::Element);
  });
  return copy.with(known);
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
  const Atom* earliest = nullptr;
  return has([&](const Atom& atom) {
    if (!atom.is_memory() || atom.path[0] != key) return false;
    if (earliest == nullptr) earliest = &atom;
    return earliest->argument != atom.argument;
  });
}

std::size_t Value::positions() const {
  std::size_t end = 0;
  for (const Atom& atom : atoms()) {
    if (atom.has_position()) end = std::max(end, position_of(atom.path[0]) + 1);
  }
  return end;
}

Value Value::at(Key key) const {
  return select([&](Atom& atom) {
    const Key outer = atom.path[0];
    atom.step_in();
    return outer != 0 && (outer == key || outer == any_element || key == any_element);
  });
}

void Fingerprint::add_identity(const Value& value) {
  if (!value.is_empty()) add(value.first);
  add(value.count << 8U | static_cast<unsigned>(value.known));
}

void Fingerprint::add(const Value& value) {
  add(value.count << 8U | static_cast<unsigned>(value.known));
  for (const Atom& atom : value.atoms()) {
    std::uint64_t words[3] = {};
    std::memcpy(words, &atom, offsetof(Atom, trail));
    add(words[0] + words[1] * 0xD6E8FEB86659FD93U + words[2] * 0xC2B2AE3D27D4EB4FU);
    if (atom.form == Form::Lambda) {
      add(atom.node);
      add(atom.frame);
    } else if (atom.node != nullptr) {
      // Not by address, or each arm of a dispatch would be a different input.
      add(support::hash_of_word(atom.node->name));
      add(atom.node->where.file);
      if (atom.form == Form::Deferred) add(atom.node->where.span.begin);
    }
  }
}

}  // namespace schemacheck::project::effects
