#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "registration/body.hpp"
#include "support/word_map.hpp"

namespace schemacheck::project::effects {

struct Frame;

/// A step into a container or an object: any element, one at a position, or a field.
using Key = std::uint16_t;
inline constexpr Key any_element = 1;
inline constexpr std::size_t max_positions = 256;
inline constexpr Key first_field = 2 + max_positions;

constexpr Key position_key(std::size_t position) {
  return position < max_positions ? static_cast<Key>(2 + position) : any_element;
}
constexpr bool is_position(Key key) { return key > any_element && key < first_field; }
constexpr std::size_t position_of(Key key) { return key - std::size_t{2}; }

enum class Form : std::uint8_t {
  // The memory of an operator's argument.
  Tensor,
  Pointer,
  Element,  // what a pointer points to: assigning to it is a store, and a copy of it is nothing
  Accessor,
  Row,  // an accessor subscripted, which is an element or another accessor

  // Code.
  Named,     // the `Global` in `node`
  Instance,  // of the class that the `Global` in `node` names
  Deferred,  // the result of the call in `node`, which is followed only if it turns out to matter
  Lambda,

  // A flag in a C++ parameter pack, whose `Known` is not that of any one element.
  True,
  False,
};

/// How surely something is an argument's memory, least first.
enum class Trust : std::uint8_t {
  Doubtful,   // the analysis has lost track
  Converted,  // it is, unless `contiguous` or the like had to copy it
  Certain,    // on some path
};

/// One thing that a value may be or hold.
struct Atom {
  std::array<Key, 6> path{};  // from the value to the thing, padded with 0
  Form form = Form::Tensor;
  Trust trust = Trust::Certain;
  bool is_view = false;         // and not the very tensor that the operator was given
  bool is_const = false;        // a pointer that cannot be stored through without a cast
  bool is_singled_out = false;  // declared mutable, beside others that are declared `const`
  bool is_compiled = false;     // code that receives tensors as accessors
  std::uint16_t argument = 0;
  std::uint32_t trail = 0;  // how it came here; no part of its identity
  const registration::Node* node = nullptr;
  Frame* frame = nullptr;  // in which `node` was reached

  [[nodiscard]] bool is_memory() const { return form < Form::Named; }
  [[nodiscard]] bool is_direct() const { return path[0] == 0; }
  [[nodiscard]] bool has_position() const { return is_position(path[0]); }
  [[nodiscard]] bool is_in_field() const { return path[0] >= first_field; }
  [[nodiscard]] bool is(Form other) const { return form == other && is_direct(); }
  [[nodiscard]] bool is_place() const { return is(Form::Element) || is(Form::Row); }
  [[nodiscard]] bool is_certain() const { return trust == Trust::Certain; }
  void doubt(Trust most = Trust::Doubtful) { trust = std::min(trust, most); }
  /// Leaves the outermost container or object.
  void step_in() {
    std::shift_left(path.begin(), path.end(), 1);
    path.back() = 0;
  }
  bool operator==(const Atom& other) const {
    return std::memcmp(this, &other, offsetof(Atom, trail)) == 0 && node == other.node &&
           (form != Form::Lambda || frame == other.frame);
  }
};

/// What is sure about a value on every path.
enum class Known : std::uint8_t { Nothing, True, False, None, Number, Tensor, Container };

Known known_of_literal(std::string_view text);

/// All that an expression may be or hold, of what matters. Most values have no atoms. Those of the
/// others lie in the thread's `AtomStore` and never change, so a copy costs nothing.
struct Value {
  const Atom* first = nullptr;
  std::uint32_t count = 0;
  Known known = Known::Nothing;

  static Value of(const Atom& atom, Known known = Known::Nothing);

  [[nodiscard]] std::span<const Atom> atoms() const { return {first, count}; }
  [[nodiscard]] bool is_empty() const { return count == 0; }
  [[nodiscard]] bool is_flag() const { return known == Known::True || known == Known::False; }

  void add(const Atom& atom);
  void add_all(const Value& other);
  /// Makes it a value that is this one or the other.
  void join(const Value& other);

  template <typename Test>
  [[nodiscard]] bool has(Test test) const {
    return std::ranges::any_of(atoms(), test);
  }
  [[nodiscard]] bool has_direct(Form form) const {
    return has([&](const Atom& atom) { return atom.is(form); });
  }
  /// The atoms that pass the test.
  template <typename Test>
  [[nodiscard]] Value filter(Test test) const {
    Value passed;
    for (const Atom& atom : atoms()) {
      if (std::invoke(test, atom)) passed.keep(atom);
    }
    return passed;
  }
  /// The atoms for which `change`, which may edit them, returns true.
  template <typename Change>
  [[nodiscard]] Value select(Change change) const {
    Value selected;
    bool is_changed = false;
    for (const Atom& original : atoms()) {
      Atom atom = original;
      if (!change(atom)) continue;
      is_changed = is_changed || atom != original;
      is_changed ? selected.add(atom) : selected.keep(original);
    }
    return selected;
  }
  /// With each atom edited, in a way that keeps them apart.
  template <typename Edit>
  [[nodiscard]] Value edited(Edit edit) const {
    Value all{.known = known};
    for (Atom atom : atoms()) {
      edit(atom);
      all.append(atom);
    }
    return all;
  }
  [[nodiscard]] Value with(Known other) const { return {first, count, other}; }

  /// As a variable or a parameter that is no reference holds it.
  [[nodiscard]] Value copied() const;
  [[nodiscard]] Value uncertain(Trust most = Trust::Doubtful) const;
  /// With any memory that it is, but for a single element, in another form.
  [[nodiscard]] Value recast(Form form) const;
  /// Whether it holds the memory of several arguments at the key.
  [[nodiscard]] bool mixes_at(Key key) const;
  /// One more than the last position at which it holds anything.
  [[nodiscard]] std::size_t positions() const;
  /// What a container holds at `key`.
  [[nodiscard]] Value at(Key key) const;

  bool operator==(const Value& other) const;

 private:
  void append(const Atom& atom);
  /// Appends an atom of the store, with no copy if it lies next to the others.
  void keep(const Atom& stored) {
    if (count == 0) first = &stored;
    first + count == &stored ? static_cast<void>(++count) : append(stored);
  }
};

/// Holds the atoms of the values that its thread makes while it lives.
class AtomStore {
 public:
  AtomStore();
  AtomStore(const AtomStore&) = delete;
  AtomStore& operator=(const AtomStore&) = delete;
  ~AtomStore();

  /// Whether an atom was left out, since a value or all of them together grew too large.
  [[nodiscard]] bool has_overflowed() const { return has_overflowed_; }
  void append(Value& value, const Atom& atom);

 private:
  std::vector<Atom> latest_;  // never grows past its capacity
  std::vector<std::vector<Atom>> full_;
  bool has_overflowed_ = false;
};

/// Identifies the inputs of a call, so that it is followed once.
class Fingerprint {
 public:
  void add(std::uint64_t word) { hash_ = support::mixed(hash_, word); }
  void add(const void* address) { add(reinterpret_cast<std::uintptr_t>(address)); }
  void add(const Value& value);
  /// Quicker, but an equal value that was made elsewhere counts as another.
  void add_identity(const Value& value);
  [[nodiscard]] std::uint64_t get() const { return hash_; }

 private:
  std::uint64_t hash_ = 0;
};

}  // namespace schemacheck::project::effects
