#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "support/location.hpp"

/// The body of a function, in one form for every language. Control flow is structured, as in
/// WebAssembly: a jump goes forward to a label of an enclosing block, and only loops go back.
namespace schemacheck::ir {

/// Each comment gives the operands, which are evaluated in order. Any node may be a statement.
enum class Op : std::uint8_t {
  Constant,   // none; a `Literal`, whose value is `number` or `name`
  Arbitrary,  // operands that are only read; the result is not known, as that of `sizeof`
  Unknown,    // operands of code that the IR cannot express, which may do anything; `name` says why
  Local,      // none; `number` is the slot
  /// Template arguments, with those of the class in a `Named` before them. `number` is for
  /// `Body::resolve`.
  Global,
  Field,        // the object; `name` is the member
  Method,       // the object, the `Global` of its declared type if any, and template arguments
  Index,        // the object, then the subscripts
  Slice,        // the start, the end and the step
  Dereference,  // the pointer
  Address,      // the place
  Unary,        // the operand; an `Operator`
  Binary,       // both operands; an `Operator`
  And,          // both operands; the result is one of them
  Or,
  /// The operand; a `Conversion`. For a pointer, `number` is 1 if it adds `const` and -1 if it
  /// drops it.
  Cast,
  Aggregate,  // the elements, or for a dictionary keys and values in turn; a `Container`
  Named,      // the value of the keyword or designated member `name`
  Spread,     // the elements, or a pattern and the `Local` of its pack; an `Expansion`
  /// The callee, then the arguments; a `CallForm`. If all those are C++ variables, `name` has each
  /// one's type without blanks, `const` and `&`, and then a `;`.
  Call,
  Lambda,  // none; `number` is the routine

  Declare,  // a `Local` or an `Aggregate` of them, and the value; a `Storage`
  Assign,   // the place or an `Aggregate` of them, and the value
  Update,   // the place and the other operand; an `Operator`. `number` is 1 for `x++`
  If,       // the condition and both arms
  Block,    // statements, of which the last gives the result; a `Scoping`
  Label,    // none; `number` is the label
  Jump,     // none; `number` is the label
  /// The condition, the body, the step, and each `Local` that they assign; a `Testing`.
  Loop,
  /// The `Local` that refers to each element, the elements, the body, and each `Local` it assigns.
  Each,
  Return,   // the result
  Raise,    // none
  Try,      // the body, the handler, and what follows a body that did not raise
  Finally,  // the body, and what runs after it however it ends
};

enum class Literal : std::uint8_t { None, Bool, Integer, Real, String, Ellipsis };

enum class Operator : std::uint8_t {
  // clang-format off
  Add, Subtract, Multiply, MatrixMultiply,
  Divide,  // which truncates integers, as in C++
  TrueDivide, FloorDivide,
  Remainder,  // with the sign of the dividend, as in C++
  Modulo, Power, ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Is, In,
  Not, Negate, Invert,
  // These arise only in analyses.
  Truth, ToInteger, ToReal, Minimum, Maximum, Length, Item, WithItem, Slice, Range,
  // clang-format on
};

/// To a type that is not listed, a value converts unchanged.
enum class Conversion : std::uint8_t {
  None,
  Bool,
  Integer,
  Word,  // an integer that can hold an address
  Real,
  Pointer,
  Table,  // a pointer to pointers
  Optional,
  Type,  // gives the class of the value, as `decltype` does
};

enum class Container : std::uint8_t { Tuple, List, Dict, Braces, Array };
enum class Expansion : std::uint8_t { Items, Keywords, Pack };
/// A base class's constructor gets the object as its first argument.
enum class CallForm : std::uint8_t { Parentheses, Braces, BaseConstructor };
/// A `Method` is `Static` if its declared type alone decides it.
enum class Dispatch : std::uint8_t { Dynamic, Static };
/// `Shared` is a variable that another thread or an earlier call may change. `Redeclared` is one
/// that an earlier `#if` arm has declared.
enum class Storage : std::uint8_t { Value, Reference, Shared, Redeclared };
/// Of a `Local`.
enum class Access : std::uint8_t { Mutable, Constant };
/// The variables of a `Scope` are destroyed at its end.
enum class Scoping : std::uint8_t { None, Scope };
enum class Testing : std::uint8_t { Before, After };

/// The name of an `Unknown` after which PyTorch may choose other dtypes or devices.
inline constexpr std::string_view other_defaults = "a change of PyTorch's defaults";

struct Node;
using Nodes = std::span<const Node* const>;

struct Node {
  Op op = Op::Arbitrary;
  std::uint8_t detail = 0;
  support::Location where{};
  std::int64_t number = 0;  // of a `Real`, its bits; of a loop, how many nodes it has
  std::string_view name{};  // also of a `Local` or a `Global`, for messages
  Nodes operands{};

  /// The enumerator that the comment on its `Op` names.
  template <typename Detail>
  [[nodiscard]] Detail as() const {
    return static_cast<Detail>(detail);
  }
  /// The first operands, as in `const auto [condition, then, otherwise] = node.parts<3>()`.
  template <std::size_t Count>
  [[nodiscard]] std::array<const Node*, Count> parts() const {
    std::array<const Node*, Count> first{};
    for (std::size_t index = 0; index < Count; ++index) first[index] = operands[index];
    return first;
  }
  [[nodiscard]] const Node& operand() const { return *operands.front(); }
};

template <typename Detail>
constexpr std::uint8_t detail(Detail enumerator) {
  return static_cast<std::uint8_t>(enumerator);
}

}  // namespace schemacheck::ir
