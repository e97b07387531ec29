#include "registration/cpp/body/builder.hpp"

#include <algorithm>
#include <bit>

#include "support/word_map.hpp"

namespace schemacheck::registration::cpp::body {

Builder::Builder(Body& body)
    : body_(body), reaches_(2), recent_(std::bit_ceil(body.nodes.capacity() + 1)) {
  reaches_.reserve(body.nodes.capacity());
  body.add({});  // `nothing`
  body.add({});  // `number`
}

NodeId Builder::add(const Node& node, std::span<const NodeId> operands) {
  const auto all_hold_nothing = [&](std::span<const NodeId> some) {
    return std::ranges::all_of(some, [&](NodeId id) { return holds_nothing(id); });
  };
  switch (node.step) {
    case Step::Fresh: return add_fresh(operands);
    case Step::Offset:
      // A cast, which has one operand, may keep a function.
      if (all_hold_nothing(operands) || (operands.size() > 1 && reach_of(operands) == Reach::Idle))
        return add_fresh(operands);
      break;
    case Step::Index:
      if (operands[0] == number && operands.size() > 1 && acting(operands).empty()) return number;
      [[fallthrough]];
    case Step::Address:
    case Step::Either:
    case Step::Not:
    case Step::IsNone:
    case Step::Both:
    case Step::Unknown:
      if (all_hold_nothing(operands)) return add_fresh(operands);
      break;
    case Step::Assign:
    case Step::Update:
      if (operands[0] == number) return add_fresh(operands);
      break;
    case Step::If:
      if (operands[1] <= number && operands[2] <= number) return add_fresh(operands);
      if (operands[1] == operands[2] && reaches_[operands[0]] != Reach::Acts) return operands[1];
      break;
    case Step::Choice: return add_choice(operands);
    case Step::Block:
      if (operands.size() <= 1) return operands.empty() ? nothing : operands[0];
      break;
    default: break;
  }
  return append(node, operands);
}

NodeId Builder::add_statements(std::span<const NodeId> operands) {
  return add({.step = Step::Block}, acting(operands));
}

NodeId Builder::add_fresh(std::span<const NodeId> operands) {
  const List kept = acting(operands);
  if (kept.empty()) return nothing;
  if (kept.size() == 1 && holds_nothing(kept[0])) return kept[0];
  return append({.step = Step::Fresh}, kept);
}

NodeId Builder::add_choice(std::span<const NodeId> arms) {
  List distinct;
  for (const NodeId arm : arms) {
    if (std::ranges::find(distinct, arm) == distinct.end()) distinct.push_back(arm);
  }
  return distinct.size() == 1 ? distinct[0] : append({.step = Step::Choice}, distinct);
}

bool Builder::is_same(NodeId id, const Node& node, std::span<const NodeId> operands) const {
  const Node& known = body_.nodes[id];
  return known.where == node.where && known.step == node.step && known.index == node.index &&
         support::is_same_word(known.name, node.name) &&
         std::ranges::equal(body_.operands_of(known), operands);
}

NodeId Builder::append(const Node& node, std::span<const NodeId> operands) {
  std::uint64_t hash = node.where.span.begin + (std::uint64_t{node.index} << 32U) +
                       (static_cast<std::uint64_t>(node.step) << 24U);
  for (const NodeId operand : operands) hash = hash * 31 + operand;
  NodeId& recent = recent_[support::mixed(hash, 0) & (recent_.size() - 1)];
  if (is_same(recent, node, operands)) return recent;

  Reach reach = reach_of(operands);
  switch (node.step) {
    case Step::Local:
    case Step::Lambda: reach = Reach::Reads; break;
    case Step::Return:
    case Step::Leave: reach = Reach::Acts; break;
    case Step::Unknown:
    case Step::Call:
    case Step::Construct:
    case Step::Assign:
    case Step::Declare:
    case Step::Update:
    case Step::Refer:
    case Step::Each:
      if (reach == Reach::Reads) reach = Reach::Acts;
      break;
    default: break;
  }
  reaches_.push_back(reach);
  return recent = body_.add(node, operands);
}

List Builder::acting(std::span<const NodeId> operands) const {
  List kept;
  for (const NodeId operand : operands) {
    if (reaches_[operand] == Reach::Acts) kept.push_back(operand);
  }
  return kept;
}

Builder::Reach Builder::reach_of(std::span<const NodeId> operands) const {
  Reach most = Reach::Idle;
  for (const NodeId operand : operands) most = std::max(most, reaches_[operand]);
  return most;
}

}  // namespace schemacheck::registration::cpp::body
