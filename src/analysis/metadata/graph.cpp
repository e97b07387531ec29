#include "analysis/metadata/graph.hpp"

#include <algorithm>

namespace schemacheck::analysis::metadata {
namespace {

bool makes_tensor(const models::Formula& formula) {
  return formula.function >= models::Function::Floating ||
         std::ranges::any_of(formula.operands, makes_tensor);
}

bool is_shared(const Node& node) {
  if (node.op == Op::Call) return !makes_tensor(*node.model->metadata);
  return node.op > Op::Limit && node.op < Op::Choice;
}

}  // namespace

Graph::Graph() {
  for (const std::string_view text : known_words()) word(text);
  word("text");  // which stands for any string that the code does not name
}

NodeId Graph::add(Node node) {
  std::uint64_t hash =
      support::mixed(static_cast<std::uint64_t>(node.op), static_cast<std::uint64_t>(node.number));
  for (const NodeId operand : node.operands) {
    node.arguments |= nodes_[operand].arguments;
    node.depth = std::max(node.depth, nodes_[operand].depth + 1);
    hash = support::mixed(hash, operand);
  }
  if (node.op == Op::Argument) node.arguments = std::uint64_t{1} << node.number;
  if (node.depth > max_depth || nodes_.size() > max_nodes)
    node = {.op = Op::Limit, .where = node.where};
  const auto id = static_cast<NodeId>(nodes_.size());
  if (is_shared(node)) {
    const NodeId first =
        by_hash_.try_emplace(hash + reinterpret_cast<std::uintptr_t>(node.model), id).first->second;
    const Node& known = nodes_[first != id ? first : 0];
    if (known.op == node.op && known.number == node.number && known.model == node.model &&
        known.operands == node.operands && (node.op != Op::Keyword || known.name == node.name))
      return first;
  }
  nodes_.push_back(std::move(node));
  return id;
}

std::vector<NodeId> Graph::below(std::span<const NodeId> roots, bool has_guards) const {
  std::vector<bool> is_reached(nodes_.size());
  for (const NodeId root : roots) is_reached[root] = true;
  std::vector<NodeId> all;
  for (auto id = static_cast<NodeId>(nodes_.size() - 1); id > 0; --id) {
    if (!is_reached[id]) continue;
    all.push_back(id);
    const std::size_t step = nodes_[id].op == Op::Choice && !has_guards ? 2 : 1;
    for (std::size_t at = step - 1; at < nodes_[id].operands.size(); at += step)
      is_reached[nodes_[id].operands[at]] = true;
  }
  return all;
}

Word Graph::word(std::string_view text) {
  const Word* device = words_.find(text.substr(0, text.find(':')));
  if (device != nullptr && is_device(*device)) return *device;
  return words_.add(text, static_cast<Word>(words_.entries().size()));
}

}  // namespace schemacheck::analysis::metadata
