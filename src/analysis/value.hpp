#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "analysis/conditions.hpp"
#include "ir/body.hpp"
#include "models/model.hpp"

namespace schemacheck::analysis {

/// A position in the `Store`.
using CellId = std::uint32_t;

/// The variables of one call of a function, which its lambdas share.
struct Frame {
  const ir::Body* body = nullptr;
  CellId first_cell = 0;
};

/// A step of an argument's way to a store, or the reason why it is no longer followed.
struct Event {
  enum class Kind : std::uint8_t {
    Passed,
    Addressed,
    Stored,
    WrittenBy,
    Returned,
    UnknownFunction,
    UnknownArgument,  // of a function that has a model
    OtherOperator,
    Const,  // a pointer is passed as `const`
    UnknownCode,
    Kept,  // in memory or in a variable that is not followed
    Limit,
  };

  Kind kind = Kind::Stored;
  support::Location where{};
  std::string_view name{};  // of the function, the construct or the limit
};

enum class Kind : std::uint8_t {
  // Scalars: expressions over the operator's arguments, which hold no memory.
  Unknown,
  Symbol,     // unknown too, but the same wherever it is used; `number` tells it from others
  Parameter,  // a symbol for an input of a summary, which is `actual` in the running call
  Argument,   // the operator's, at position `number`
  None,
  Integer,    // also a flag
  Real,       // `number` has its bits
  String,     // `number` is its `Name`
  Operation,  // an `ir::Operator` with its operands
  Applied,    // the result of `model` for its parameters
  Global,     // `node` in `frame`, with its template arguments
  Deferred,   // the call `node` of a callee with arguments, which runs only if its result matters

  Undefined,  // a variable that has not been assigned
  /// That of the argument `number`, or a new tensor whose data is the cell `number`. A tensor's
  /// entry is its metadata.
  Memory,
  Aggregate,  // a `Shape` with its entries
  Address,    // of the cell `number`, or of the part that its entries lead to; a Python object
  Reference,  // the same, as a place that an expression names
  Closure,    // the `Lambda` in `node`, made in `frame`
  Partial,    // a callee with its first arguments; with a `Name` in `number`, an object's method
  Choice,     // one of its entries, whose keys are conditions; unless `is_open`, they are disjoint
};

/// How a `Partial` passes its arguments on.
enum class Passing : std::uint8_t {
  Bound,     // after its other entries
  Compiled,  // the same, with tensors as accessors
  Launched,  // without the first two, which configure the launch
};

enum class Shape : std::uint8_t {
  Tuple,
  List,
  Buffer,  // the data of a new tensor, in which kernels keep tables of addresses
  Dict,    // keys and values in turn
  Object,
  Box,  // a C++ optional that has a value
};

/// How a value reaches memory.
struct Access {
  enum class Form : std::uint8_t {
    Tensor,
    Pointer,
    Accessor,
    Element,  // what a pointer points to: assigning to it is a store, and a copy of it is nothing
    Row,      // a subscripted accessor, which is an element or another accessor
  };
  enum class Certainty : std::uint8_t {
    Doubtful,  // it may be other memory
    Gathered,  // it is this memory if a view of it was contiguous, which many views are not
    Cast,      // it is this memory unless that had another dtype
    Packed,    // it is this memory unless that was not contiguous
    Certain,
  };

  Form form = Form::Tensor;
  Certainty certainty = Certainty::Certain;
  bool is_argument : 1 = true;
  bool is_view : 1 = false;
  bool is_strided : 1 = false;  // a view that need not be contiguous where the whole is
  bool is_const : 1 = false;
  bool is_table : 1 = false;        // its elements are addresses of other memory
  bool is_member : 1 = false;       // of an element, so it may be an array
  bool is_singled_out : 1 = false;  // declared mutable, beside others that are declared `const`

  bool operator==(const Access&) const = default;
};
using Form = Access::Form;
using Certainty = Access::Certainty;

/// What a value holds, at any depth. Arguments from the last bit on share it.
struct Reach {
  std::uint64_t tensors = 0;  // a bit for each argument
  std::uint64_t pointers = 0;
  std::uint64_t sure = 0;  // those of both that are not doubtful
  bool cells = false;
  bool closures = false;

  static constexpr std::uint64_t bit(std::size_t argument) {
    return std::uint64_t{1} << std::min<std::size_t>(argument, 63);
  }
  [[nodiscard]] std::uint64_t memory() const { return tensors | pointers; }
  void add(const Reach& other) {
    tensors |= other.tensors;
    pointers |= other.pointers;
    sure |= other.sure;
    cells |= other.cells;
    closures |= other.closures;
  }
};

/// An interned text. The first ones name types.
enum class Name : std::uint32_t { Empty, Tensor, Int, Bool, Float, List, Ellipsis };

/// What an entry stands at: a position, a name or one of these. In a choice it is a condition.
using Key = std::uint32_t;
inline constexpr Key name_keys = 1U << 31U;
inline constexpr Key rest_key = name_keys - 1;       // the elements whose positions are not known
inline constexpr Key class_key = name_keys - 2;      // of an object, or of a method template
inline constexpr Key subscript_key = name_keys - 3;  // in an address, with the subscript's value
constexpr Key key_of(Name name) { return name_keys | static_cast<Key>(name); }
constexpr bool is_position(Key key) { return key < subscript_key; }

struct Term;
/// Terms never change, and live as long as their `Values`.
using Value = const Term*;

struct Entry {
  Key key = 0;
  Value value = nullptr;

  [[nodiscard]] Condition guard() const { return static_cast<Condition>(key); }
  bool operator==(const Entry&) const = default;
};
using Entries = std::span<const Entry>;

struct Term {
  Kind kind = Kind::Unknown;
  std::uint8_t detail = 0;
  Access access{};
  bool is_open = false;  // an aggregate or a call may have more than its entries; see `Choice`
  Name type = Name::Empty;
  std::int64_t number = 0;
  const ir::Node* node = nullptr;
  const Frame* frame = nullptr;
  union {
    const models::Model* model = nullptr;
    const Event* origin;  // of memory: where its address was taken, or it was returned
    Value actual;
  };
  Entries entries{};

  // `Values::make` works these out.
  Reach reach{};
  std::uint32_t newest = 0;  // the latest symbol in it
  std::uint32_t hash = 0;    // of its entries
  std::uint16_t size = 1;    // as a tree
  bool is_scalar = true;
  bool has_choice = false;
  bool is_place = false;

  mutable bool is_pinned = false;  // a parameter whose actual value the summary depends on
  mutable Condition atom = Condition::Always;  // once it has been tested

  template <typename Detail>
  [[nodiscard]] Detail as() const {
    return static_cast<Detail>(detail);
  }
  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is(Form form) const { return kind == Kind::Memory && access.form == form; }
  [[nodiscard]] bool is(Shape shape) const { return is(Kind::Aggregate) && as<Shape>() == shape; }
  [[nodiscard]] bool is(ir::Operator op) const {
    return is(Kind::Operation) && as<ir::Operator>() == op;
  }
  [[nodiscard]] bool is_sequence() const {
    return is(Kind::Aggregate) && as<Shape>() < Shape::Dict;
  }
  [[nodiscard]] bool is_constant() const { return kind >= Kind::None && kind <= Kind::String; }
  [[nodiscard]] bool is_opaque() const { return kind <= Kind::Symbol; }
  [[nodiscard]] CellId cell() const { return static_cast<CellId>(number); }
  [[nodiscard]] Value operator[](std::size_t index) const { return entries[index].value; }
  /// Null if it has no such entry.
  [[nodiscard]] Value find(Key key) const {
    const auto found = std::ranges::find(entries, key, &Entry::key);
    return found != entries.end() ? found->value : nullptr;
  }
};

/// Whether two values are built alike. Where memory came from is no part of that.
bool same(Value left, Value right);

/// What a parameter is in the running call; any other value is itself.
inline Value actual_of(Value value) {
  while (value->is(Kind::Parameter)) value = value->actual;
  return value;
}
/// The same, and the summary then holds only for that value.
inline Value pin(Value value) {
  for (; value->is(Kind::Parameter); value = value->actual) value->is_pinned = true;
  return value;
}

/// Whether the value, or any case of it, passes the test.
template <typename Test>
bool any_case(Value value, const Test& test) {
  if (!value->is(Kind::Choice)) return test(value);
  return std::ranges::any_of(value->entries, test, &Entry::value);
}

}  // namespace schemacheck::analysis
