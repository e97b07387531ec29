#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "extract/function.hpp"

namespace schemacheck::extract {

using NodeId = std::uint32_t;
/// A variable, with scopes resolved. The first are the parameters, in order. A lambda or an inner
/// function shares those of the body around it.
using Slot = std::uint32_t;

/// Operands are evaluated in order, and any node may stand as a statement.
enum class Step : std::uint8_t {
  Fresh,    // a comparison, a product or any other result that holds none of its operands
  Literal,  // `name` is `True`, `False`, `None`, an integer or the text of a plain string
  Unknown,  // code that was not understood, which may do anything with its operands
  Local,    // the variable `index`
  Global,   // a name outside the body, dots and all, which `Body::resolve` looks up
  Field,    // operand 0's member `name`
  Index,    // operand 0 subscripted by the others, or dereferenced if there are none
  Slice,    // the subscript `a:b:c` or `...`, as an operand of `Index`
  Address,  // `&operand`
  Offset,   // `a + b`, which keeps a pointer and makes a new tensor; or a cast to a pointer
  Either,   // a copy of any one of the operands: `or`, `and`, or with one operand a cast
  Not,
  IsNone,     // `operand is None`
  Group,      // a tuple, list, dict or braces; a comprehension has one `Spread` of a `Loop`
  Named,      // operand 0 as the keyword, key or designated member `name`
  Spread,     // `*operand` or `operand...`; `name` is `**` for keywords
  Call,       // operand 0 called with the others; a launch is a call of the kernel
  Construct,  // the same with braces, in C++
  /// Operands are the parameters, then the `Block`. A parameter is a `Local`, which a `Spread` or a
  /// `Refer` may wrap. An inner function is the `Assign` of one.
  Lambda,

  Assign,   // operand 0, which may be a `Group` of targets, takes operand 1, which is the result
  Declare,  // the same in C++, where the variables are new
  Update,   // `+=` and its kin, `++` and `--`; `name` is the operator
  Refer,    // the `Local` in operand 0 is a C++ reference to operand 1
  Each,     // operand 0 takes an element of operand 1, as in `for`
  Return,   // with one operand or none
  Leave,    // `raise` or `throw`, after which the path has no result
  Block,    // its result is that of the last operand
  If,       // a condition, then two arms, of which one gives the result; an absent arm is a `Block`
  Choice,   // exactly one operand runs, as in `switch`, `match` or `try`
  Loop,     // operand 0 runs any number of times, and its results are the loop's
};

struct Node {
  Step step = Step::Fresh;
  std::uint32_t index = 0;  // the slot of a `Local`; for a `Global`, whatever `resolve` needs
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;
  std::string_view name{};  // also of a `Local` or a `Global`, for messages
  Location where{};
};

/// What a name outside a body stands for. With every member empty it is unknown.
struct Target {
  /// The project's own functions that it may be. For a class, its constructors.
  std::vector<const Function*> functions{};
  /// The full name of something outside the project: `torch.add`, `triton.language.store`, `len`,
  /// `at::add_out`, `memcpy`.
  std::string outside{};
  /// An operator, as in `torch.ops.ns.f`, or a `custom_op` object.
  std::optional<OperatorName> op{};
  /// For a class of the project: its data members in order, and its methods, inherited ones last.
  bool is_class = false;
  std::vector<std::string> members{};
  std::vector<const Function*> methods{};
};

/// What a function does, in one form for every language.
class Body {
 public:
  virtual ~Body() = default;

  /// Looks up a `Global`, only when a tensor reaches it. Any thread may call it.
  [[nodiscard]] virtual Target resolve(const Node& global) const = 0;
  /// The methods of that name in the class that a `Global` names.
  [[nodiscard]] virtual std::vector<const Function*> methods(const Node& global,
                                                             std::string_view name) const {
    std::vector<const Function*> found = resolve(global).methods;
    std::erase_if(found, [&](const Function* method) { return method->name != name; });
    if (found.size() > 1) found.resize(1);  // which overrides the others
    return found;
  }
  /// The methods of that name in any class in sight, for an object whose class is not known.
  [[nodiscard]] virtual std::vector<const Function*> any_methods(std::string_view /*name*/) const {
    return {};
  }

  [[nodiscard]] std::span<const NodeId> operands_of(const Node& node) const {
    return std::span(operands).subspan(node.first_operand, node.operand_count);
  }
  NodeId add(Node node, std::span<const NodeId> its_operands = {}) {
    node.first_operand = static_cast<std::uint32_t>(operands.size());
    node.operand_count = static_cast<std::uint32_t>(its_operands.size());
    operands.insert(operands.end(), its_operands.begin(), its_operands.end());
    nodes.push_back(node);
    return static_cast<NodeId>(nodes.size() - 1);
  }

  std::vector<Node> nodes;
  std::vector<NodeId> operands;
  NodeId root = 0;  // a `Block`
  /// An `Assign` for each parameter whose default is a `Literal`, for a call that omits it.
  std::vector<NodeId> defaults;
  Slot slot_count = 0;
};

}  // namespace schemacheck::extract
