#include "ir/builder.hpp"

#include <algorithm>
#include <memory>

namespace schemacheck::ir {

const Node* Builder::add(Node node, Nodes operands) {
  void* const block = body_.arena.allocate(sizeof(Node) + operands.size_bytes(), alignof(Node));
  auto* const copies = reinterpret_cast<const Node**>(static_cast<Node*>(block) + 1);
  node.operands = {copies, std::uninitialized_copy(operands.begin(), operands.end(), copies)};
  ++routine().size;
  if (node.op == Op::Assign || node.op == Op::Update) note_assigned(node.operand());
  return new (block) Node(node);
}

const Node* Builder::arbitrary() {
  static constexpr Node node{};
  return &node;
}

Slot Builder::add_slot() {
  body_.is_mentioned.push_back(false);
  return static_cast<Slot>(body_.is_mentioned.size() - 1);
}

const Node* Builder::local(Slot slot, Location where, std::string_view name, Access access) {
  body_.is_mentioned[slot] = true;
  return add({Op::Local, detail(access), where, slot, name});
}

const Node* Builder::block(Nodes statements, Scoping scoping) {
  List kept;
  bool declares = false;
  for (const Node* statement : statements) {
    if (statement != arbitrary()) kept.push_back(statement);
    declares |= statement->op == Op::Declare;
  }
  if (kept.empty()) return arbitrary();
  if (kept.size() == 1 && kept[0]->op == Op::Block) return kept[0];
  return add({Op::Block, detail(declares ? scoping : Scoping::None)}, kept);
}

const Node* Builder::if_chain(Nodes parts) {
  if (parts.size() == 3) return add({Op::If}, parts);
  const std::uint32_t end = add_label();
  List statements;
  for (; parts.size() > 1; parts = parts.subspan(2))
    statements.push_back(when(parts[0], block(List{parts[1], jump(end)})));
  statements.insert(statements.end(), {parts[0], label(end)});
  return block(statements);
}

void Builder::begin_breakable(bool is_loop) {
  open_.back().breakables.push_back({is_loop, open_.back().assigned.size(), routine().size});
}

Builder::Breakable Builder::end_breakable() {
  const Breakable ended = open_.back().breakables.back();
  open_.back().breakables.pop_back();
  return ended;
}

std::uint32_t Builder::end_switch() {
  const Breakable ended = end_breakable();
  return ended.exit ? *ended.exit : add_label();
}

const Node* Builder::leave(bool continues) {
  std::vector<Breakable>& open = open_.back().breakables;
  const auto innermost = std::find_if(open.rbegin(), open.rend(), [&](const Breakable& one) {
    return one.takes_jumps && (one.is_loop || !continues);
  });
  if (innermost == open.rend()) return nullptr;
  std::optional<std::uint32_t>& target = continues ? innermost->next : innermost->exit;
  if (!target) target = add_label();
  return jump(*target);
}

const Node* Builder::looped(Node loop, std::array<const Node*, 3> parts, const Breakable& ended) {
  const Node*& repeated = parts[loop.op == Op::Each ? 2 : 1];
  if (ended.next) repeated = block(List{repeated, label(*ended.next)});
  const bool runs_once = loop.op == Op::Loop && loop.as<Testing>() == Testing::After &&
                         parts[0]->op == Op::Constant &&
                         parts[0]->as<Literal>() <= Literal::Integer && parts[0]->number == 0;
  if (runs_once) return repeated;
  std::vector<const Node*>& assigned = open_.back().assigned;
  const auto first = assigned.begin() + static_cast<std::ptrdiff_t>(ended.first_assigned);
  std::ranges::sort(first, assigned.end(), {}, &Node::number);
  assigned.erase(std::unique(first, assigned.end(),
                             [](const Node* a, const Node* b) { return a->number == b->number; }),
                 assigned.end());
  List operands(parts.begin(), parts.end());
  operands.insert(operands.end(),
                  assigned.begin() + static_cast<std::ptrdiff_t>(ended.first_assigned),
                  assigned.end());
  loop.number = routine().size - ended.size_before + 1;
  return add(loop, operands);
}

void Builder::note_assigned(const Node& target) {
  if (open_.back().breakables.empty()) return;
  if (target.op == Op::Local) open_.back().assigned.push_back(&target);
  for (const Node* part : target.op == Op::Aggregate ? target.operands : Nodes())
    note_assigned(*part);
}

std::size_t Builder::begin_routine() {
  body_.routines.emplace_back();
  return open_.emplace_back(OpenRoutine{body_.routines.size() - 1}).number;
}

void Builder::end_routine(const Node* code) {
  routine().code = code;
  open_.pop_back();
}

}  // namespace schemacheck::ir
