#pragma once

#include <cstdint>

namespace schemacheck::syntax::python {

/// What a node is, with its children. `x?` may be `Absent`, `x...` is any number, and a plural
/// such as `decorators` is one `Items` node.
enum class Kind : std::uint8_t {
  Absent,
  Error,  // a statement or an expression that is malformed, or past a limit
  Items,  // item...

  Name,
  Number,
  True,
  False,
  None,
  Ellipsis,
  String,         // (Text | Field)..., of all the adjacent literals
  Bytes,          // Text...
  Template,       // (Text | Field)...
  Text,           // characters between quotes and fields, still escaped
  Field,          // value, String? (the format); see `conversion`
  Tuple,          // element...
  List,           // element...
  Set,            // element...
  Dict,           // (Pair | DoubleStarred)...
  Pair,           // key, value
  Starred,        // value; `*Error` also stands for the elements past `max_elements`
  DoubleStarred,  // value
  Attribute,      // value, Name
  Subscript,      // value, index (a Tuple if there are commas)
  Slice,          // lower?, upper?, step?
  Call,           // callee, (value | Keyword | Starred | DoubleStarred)...
  Keyword,        // Name, value
  Unary,          // operand; see `op`
  Binary,         // left, right; see `op`
  Compare,        // left, right; see `op`. With `Op::Chain`, operand...
  And,            // operand...
  Or,             // operand...
  Conditional,    // value, condition, otherwise
  Walrus,         // Name, value
  Lambda,         // parameters, value
  Await,          // value
  Yield,          // value?, also for `yield from`
  /// element (a Pair for a dict), Generator...; `op` is `List`, `Set`, `Dict` or `None`
  Comprehension,
  Generator,  // target, iterable, condition...

  Block,       // statement...; the root is one
  Expression,  // value
  Assign,      // target..., value
  Annotated,   // target, hint, value?
  Augmented,   // target, value; see `op`
  TypeAlias,   // Name, type parameters, value
  Return,      // value?
  Raise,       // exception?, cause?
  Assert,      // condition, message?
  Delete,      // target...
  Pass,
  Break,
  Continue,
  Global,      // Name...
  Nonlocal,    // Name...
  Import,      // Alias...
  ImportFrom,  // Path, Alias...
  Path,        // Name...; `level` counts the dots before them
  Alias,       // Path, Name? (after `as`); the Path of `*` has no names
  If,          // Arm..., one for each of `if`, `elif` and `else`
  Arm,         // condition?, Block
  While,       // condition, Block, Block? (`else`)
  For,         // target, iterable, Block, Block? (`else`)
  With,        // WithItem..., Block
  WithItem,    // value, target?
  Try,         // Block, handlers, Block? (`else`), Block? (`finally`)
  Handler,     // type?, Name?, Block
  Match,       // subject, Case...
  /// pattern, guard?, Block. A pattern is read as an expression, and `p as x` as a Walrus.
  Case,
  /// Name, parameters, Block, hint? (of the result), decorators, type parameters. Its span starts
  /// at the first decorator, and that of the parameters lies between their parentheses.
  Def,
  Class,      // Name, bases (as a Call's arguments), Block, decorators, type parameters
  Parameter,  // Name, hint?, default?; see `passing`
};

enum class Op : std::uint8_t {
  None,
  // clang-format off
  Add, Subtract, Multiply, MatrixMultiply, Divide, FloorDivide, Modulo, Power,
  ShiftLeft, ShiftRight, BitAnd, BitOr, BitXor,
  Not, Invert,  // a sign is `Add` or `Subtract`
  Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, Is, IsNot, In, NotIn, Chain,
  List, Set, Dict,
  // clang-format on
  Async,  // of a Def, a For or a With
};

enum class Passing : std::uint8_t { PositionalOnly, Positional, KeywordOnly, Rest, KeywordRest };

}  // namespace schemacheck::syntax::python
