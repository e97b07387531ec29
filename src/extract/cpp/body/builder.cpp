#include "extract/cpp/body/builder.hpp"

#include <algorithm>

namespace schemacheck::extract::cpp::body {

Builder::Builder(Body& body) : body_(body) {
  reaches_.reserve(body.nodes.capacity());
  append({}, {});
  append({}, {});
}

NodeId Builder::add(const Node& node, std::span<const NodeId> operands) {
  const auto all_hold_nothing = [&](std::span<const NodeId> some) {
    return std::ranges::all_of(some, [&](NodeId id) { return holds_nothing(id); });
  };
  switch (node.step) {
    case Step::Fresh: return add_fresh(node, operands);
    case Step::Offset:
      // A cast, which has one operand, may keep a function.
      if (all_hold_nothing(operands) || (operands.size() > 1 && reach_of(operands) == Reach::Idle))
        return add_fresh(node, operands);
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
      if (all_hold_nothing(operands)) return add_fresh(node, operands);
      break;
    case Step::Assign:
    case Step::Update:
      if (operands[0] == number) return add_fresh(node, operands);
      break;
    case Step::If:
      if (operands[1] <= number && operands[2] <= number) return add_fresh(node, operands);
      break;
    case Step::Block:
      if (operands.size() <= 1) return operands.empty() ? nothing : operands[0];
      break;
    default: break;
  }
  return append(node, operands);
}

NodeId Builder::add_statements(const Node& node, std::span<const NodeId> operands) {
  return add(node, acting(operands));
}

NodeId Builder::add_fresh(const Node& node, std::span<const NodeId> operands) {
  const List kept = acting(operands);
  if (kept.empty()) return nothing;
  if (kept.size() == 1 && holds_nothing(kept[0])) return kept[0];
  return append({.step = Step::Fresh, .where = node.where}, kept);
}

NodeId Builder::append(const Node& node, std::span<const NodeId> operands) {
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
  return body_.add(node, operands);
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

}  // namespace schemacheck::extract::cpp::body
