#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "registration/library.hpp"
#include "support/derived.hpp"

namespace schemacheck::registration {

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
  Both,       // `a && b`, which is only true or false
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

struct MethodName {
  std::optional<std::uint32_t> type{};  // the `index` of the `Global` that names its class
  std::string name{};

  bool operator==(const MethodName&) const = default;
};

}  // namespace schemacheck::registration

template <>
struct std::hash<schemacheck::registration::MethodName> {
  std::size_t operator()(const schemacheck::registration::MethodName& method) const {
    return std::hash<std::string>()(method.name) + method.type.value_or(0);
  }
};

namespace schemacheck::registration {

/// What a function does, in one form for every language.
class Body {
 public:
  using Methods = std::vector<const Function*>;

  explicit Body(const support::Clock& clock)
      : targets_(clock,
                 [this](std::uint64_t global) {
                   return find_target(static_cast<std::uint32_t>(global));
                 }),
        methods_(clock, [this](const MethodName& method) { return Target{find_methods(method)}; }) {
  }
  virtual ~Body() = default;

  /// Looks up a `Global`, only when a tensor reaches it. Any thread may call these three.
  [[nodiscard]] const Target& resolve(const Node& global) const {
    return targets_.get(global.index);
  }
  /// The methods of that name in the class that a `Global` names.
  [[nodiscard]] const Methods& methods(const Node& global, std::string_view name) const {
    return methods_.get({global.index, std::string(name)}).functions;
  }
  /// The methods of that name in any class in sight, for an object whose class is not known.
  [[nodiscard]] const Methods& any_methods(std::string_view name) const {
    return methods_.get({.name = std::string(name)}).functions;
  }

  /// Whether some `Local` is that variable.
  [[nodiscard]] bool mentions(Slot slot) const {
    return slot < mentioned_.size() && mentioned_[slot] != 0;
  }
  [[nodiscard]] std::span<const NodeId> operands_of(const Node& node) const {
    return std::span(operands).subspan(node.first_operand, node.operand_count);
  }
  NodeId add(Node node, std::span<const NodeId> its_operands = {}) {
    node.first_operand = static_cast<std::uint32_t>(operands.size());
    node.operand_count = static_cast<std::uint32_t>(its_operands.size());
    for (const NodeId operand : its_operands) operands.push_back(operand);
    if (node.step == Step::Local) {
      if (node.index >= mentioned_.size()) mentioned_.resize(2 * node.index + 16);
      mentioned_[node.index] = 1;
    }
    nodes.push_back(node);
    return static_cast<NodeId>(nodes.size() - 1);
  }

  /// Some may be no operand of any other, if they cannot affect a tensor, and some of several.
  std::vector<Node> nodes;
  std::vector<NodeId> operands;
  NodeId root = 0;  // a `Block`
  /// An `Assign` for each parameter whose default is a `Literal`, for a call that omits it.
  std::vector<NodeId> defaults;
  Slot slot_count = 0;

 private:
  /// Takes the `index` of a `Global`.
  [[nodiscard]] virtual Target find_target(std::uint32_t global) const = 0;
  [[nodiscard]] virtual Methods find_methods(const MethodName& wanted) const {
    if (!wanted.type) return {};
    for (const Function* method : targets_.get(*wanted.type).methods) {
      if (method->name == wanted.name) return {method};  // which overrides the others
    }
    return {};
  }

  std::vector<std::uint8_t> mentioned_;                 // by slot
  support::DerivedMap<std::uint64_t, Target> targets_;  // not by `FileId`, whose table is dense
  support::DerivedMap<MethodName, Target> methods_;
};

}  // namespace schemacheck::registration
