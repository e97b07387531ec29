#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "registration/body.hpp"
#include "support/short_list.hpp"

namespace schemacheck::registration::cpp::body {

using List = support::ShortList<NodeId, 8>;

/// Adds nodes to a body, and leaves out what cannot reach a tensor. That is most of a kernel, which
/// is arithmetic on indices. What a macro spells again with other numbers and types is one node.
class Builder {
 public:
  /// A value that holds nothing.
  static constexpr NodeId nothing = 0;
  /// The same for a variable or an array of numbers, which also keeps nothing that it is assigned.
  static constexpr NodeId number = 1;

  explicit Builder(Body& body);

  NodeId add(const Node& node, std::span<const NodeId> operands = {});
  /// As statements, which give no result.
  NodeId add_statements(std::span<const NodeId> operands);
  [[nodiscard]] bool holds_nothing(NodeId id) const { return body_.nodes[id].step == Step::Fresh; }

 private:
  enum class Reach : std::uint8_t {
    Idle,   // it mentions no variable
    Reads,  // only its result matters
    Acts,
  };

  NodeId append(const Node& node, std::span<const NodeId> operands);
  [[nodiscard]] bool is_same(NodeId id, const Node& node, std::span<const NodeId> operands) const;
  NodeId add_choice(std::span<const NodeId> arms);
  NodeId add_fresh(std::span<const NodeId> operands);
  [[nodiscard]] List acting(std::span<const NodeId> operands) const;
  [[nodiscard]] Reach reach_of(std::span<const NodeId> operands) const;

  Body& body_;
  std::vector<Reach> reaches_;  // by node
  std::vector<NodeId> recent_;  // by the low bits of a hash
};

}  // namespace schemacheck::registration::cpp::body
