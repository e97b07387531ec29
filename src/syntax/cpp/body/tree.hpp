#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "syntax/cpp/token.hpp"

/// A tolerant tree of the statements and expressions of one C++ function.
namespace schemacheck::syntax::cpp::body {

using NodeId = std::uint32_t;

/// Each comment gives the node's children.
enum class Kind : std::uint8_t {
  Unknown,  // the pieces that could be read
  Empty,    // also `sizeof` and whatever else evaluates nothing
  Literal,
  Name,         // none; `spelling` is the qualified name
  Member,       // the object; `token` is the member, and `spelling` its template arguments
  Subscript,    // the object, then the subscripts
  Call,         // the callee, then the arguments; also a launch
  Construct,    // a `Name`, then what its braces hold
  Braces,       // the elements
  Designated,   // the value; `token` is the member
  Unary,        // the operand; `a->b` is a `Member` of the `Unary` for `->`
  Postfix,      // the operand of `++` or `--`
  Binary,       // the operands; `spelling` is the operator, which for a shift is two tokens
  Assignment,   // the operands, also of `+=` and its kin
  Conditional,  // the condition and both arms
  Cast,         // the operand; `spelling` is the type
  Pack,         // the pattern before `...`
  Lambda,       // a `Sequence` of captures, one of parameters, and a `Block`
  Throw,        // the operand
  Assembly,     // the operands, outputs first; `spelling` is the text
  Output,       // the operand of an assembly constraint with `=` or `+`

  Sequence,  // statements in no scope of their own, or the operands of commas
  Block,
  /// The initialiser if there is one: an expression, `Braces` or a `Call` of `Empty`. `token` is
  /// the name, and `spelling` the type.
  Variable,
  Bindings,     // the initialiser, then a `Variable` for each name
  Alias,        // none; `token` is the name, and `spelling` the type
  Initializer,  // of a constructor: a `Name`, then the arguments
  If,           // a condition and a statement for each `if` of a chain, then the last `else`
  Arms,         // a `Sequence` for each arm of an `#if`
  Switch,       // the subject and the statement
  Case,         // the value, or none for `default`
  Label,        // none; `token` is the name
  Jump,         // none; `token` is `break`, `continue` or the label of a `goto`
  Try,          // the block, then each handler
  Loop,         // the condition, the statement and the step; `token` may be `do`
  RangeFor,     // the declaration, the range and the statement
  Using,        // none; `spelling` is the namespace
  Return,       // the result
};

/// What a declaration or a cast adds to the type that it names.
struct Declarator {
  bool is_pointer : 1 = false;
  bool is_table : 1 = false;  // a pointer to pointers
  bool is_reference : 1 = false;
  bool is_array : 1 = false;
  bool is_pack : 1 = false;
  bool is_const : 1 = false;
  bool is_shared : 1 = false;  // `static`, `volatile` or `__shared__`
};

struct Node {
  Kind kind = Kind::Unknown;
  Declarator declarator{};
  bool is_shared = false;  // it may be the child of several nodes
  std::uint32_t first_child = 0;
  std::uint32_t child_count = 0;
  const Token* token = nullptr;  // the operator, the name or the first token; never null
  Tokens spelling{};
};

struct Tree {
  [[nodiscard]] std::span<const NodeId> children_of(const Node& node) const {
    return std::span(children).subspan(node.first_child, node.child_count);
  }

  std::vector<Token> tokens;
  std::vector<Node> nodes;
  std::vector<NodeId> children;
  NodeId root = 0;
  /// Some code was left out: what nests too deeply, or an `#else` inside a statement.
  bool is_partial = false;
};

/// Reads a function's body, with any initialisers before it. Any tokens are valid input.
/// `variables` are the names that are known to be no types or templates.
Tree parse(std::vector<Token> tokens, std::span<const std::string_view> variables);

}  // namespace schemacheck::syntax::cpp::body
