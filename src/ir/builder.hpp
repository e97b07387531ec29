#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "ir/body.hpp"
#include "support/short_list.hpp"

namespace schemacheck::ir {

using support::Location;
using List = support::ShortList<const Node*, 8>;

/// Makes the nodes of a body, and the control flow that both languages have.
class Builder {
 public:
  explicit Builder(Body& body) : body_(body) {}

  const Node* add(Node node, Nodes operands = {});
  const Node* add(const Node& node, std::initializer_list<const Node*> operands) {
    return add(node, Nodes(operands.begin(), operands.size()));
  }
  /// Also the statement that does nothing.
  static const Node* arbitrary();
  const Node* constant(Literal literal, std::int64_t number = 0, std::string_view text = {}) {
    return add({Op::Constant, detail(literal), {}, number, text});
  }
  const Node* unknown(Location where, std::string_view what, Nodes reached = {}) {
    return add({Op::Unknown, 0, where, 0, what}, reached);
  }
  Slot add_slot();
  const Node* local(Slot slot, Location where = {}, std::string_view name = {},
                    Access access = Access::Mutable);
  const Node* declare(const Node* variable, const Node* value, Storage storage = Storage::Value) {
    return add({Op::Declare, detail(storage), variable->where}, {variable, value});
  }
  const Node* assign(Location where, const Node* target, const Node* value) {
    return add({Op::Assign, 0, where}, {target, value});
  }
  const Node* binary(Operator op, Location where, const Node* left, const Node* right) {
    return add({Op::Binary, detail(op), where}, {left, right});
  }
  const Node* block(Nodes statements, Scoping scoping = Scoping::None);
  const Node* when(const Node* condition, const Node* then, const Node* otherwise = arbitrary()) {
    return add({Op::If}, {condition, then, otherwise});
  }
  /// A condition and a statement for each arm, then the last `else`. It does not nest.
  const Node* if_chain(Nodes parts);

  std::uint32_t add_label() { return routine().label_count++; }
  const Node* label(std::uint32_t number) { return add({.op = Op::Label, .number = number}); }
  const Node* jump(std::uint32_t number) { return add({.op = Op::Jump, .number = number}); }

  /// Between these two, `break` and `continue` belong to the loop. `parts` are its first three
  /// operands. `otherwise` gives what runs unless it breaks.
  void begin_loop() { begin_breakable(true); }
  template <typename Otherwise>
  const Node* end_loop(Node loop, std::array<const Node*, 3> parts, const Otherwise& otherwise) {
    const Breakable ended = end_breakable();
    List statements{looped(loop, parts, ended), otherwise()};
    if (ended.exit) statements.push_back(label(*ended.exit));
    return block(statements);
  }
  /// Lowers the condition or the step of the open loop. GCC gives a jump in those to an outer one.
  template <typename Lower>
  const Node* loop_header(const Lower& lower) {
    open_.back().breakables.back().takes_jumps = false;
    const Node* header = lower();
    open_.back().breakables.back().takes_jumps = true;
    return header;
  }
  void begin_switch() { begin_breakable(false); }
  /// Gives the label of `break`.
  std::uint32_t end_switch();
  /// Null if the routine has nothing open to leave.
  const Node* leave(bool continues);

  /// Nodes and labels count for the routine that was begun last. Gives its number.
  std::size_t begin_routine();
  void end_routine(const Node* code);
  Routine& routine() { return body_.routines[open_.back().number]; }

 private:
  struct Breakable {
    bool is_loop;
    std::size_t first_assigned;
    std::uint32_t size_before;
    bool takes_jumps = true;
    std::optional<std::uint32_t> exit{};
    std::optional<std::uint32_t> next{};
  };
  struct OpenRoutine {
    std::size_t number;
    std::vector<Breakable> breakables{};
    std::vector<const Node*> assigned{};  // each `Local` that is a target
  };

  void begin_breakable(bool is_loop);
  Breakable end_breakable();
  const Node* looped(Node loop, std::array<const Node*, 3> parts, const Breakable& ended);
  void note_assigned(const Node& target);

  Body& body_;
  std::vector<OpenRoutine> open_;
};

}  // namespace schemacheck::ir
