#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/metadata/words.hpp"
#include "models/model.hpp"
#include "support/location.hpp"
#include "support/short_list.hpp"
#include "support/word_map.hpp"

namespace schemacheck::analysis::metadata {

/// A position in the `Graph`. 0 is an unknown that has no place.
using NodeId = std::uint32_t;

/// Each comment gives the operands.
enum class Op : std::uint8_t {
  Unknown,  // none; `name` is the function that gave it, if any, and `number` is 1 for a number
  Limit,    // none; an unknown past a limit of the graph
  None,
  Bool,
  Integer,
  Real,  // `number` has its bits
  Word,
  Ellipsis,
  Argument,  // none; the operator's, at position `number`
  List,
  Dict,       // keys and values in turn
  Keyword,    // the value of the keyword `name`, in the list of a variadic parameter
  Operation,  // `number` is the `ir::Operator`
  Call,       // one for each parameter of `model`, whose `metadata` gives the result
  If,         // a test and both arms, all of them flags
  /// A guard and its value in turn. If `number` is 1, several guards may hold, and any may count.
  Choice,
  HandedOver,  // a tensor that other code has had, and may have resized if it was empty
  Return,      // the value that the statement at `where` returns
};

struct Node {
  Op op = Op::Unknown;
  std::int64_t number = 0;
  const models::Model* model = nullptr;
  std::string_view name{};  // of a call, as the code spells it
  support::Location where{};
  support::ShortList<NodeId, 4> operands{};

  // `Graph::add` works these out.
  std::uint64_t arguments = 0;  // a bit for each that it depends on
  std::uint32_t depth = 0;
};

/// Expressions over the arguments of one operator. Operands come before the node that has them.
class Graph {
 public:
  static constexpr std::size_t max_nodes = 20'000;
  static constexpr std::uint32_t max_depth = 200;
  static constexpr std::size_t max_arguments = 64;

  Graph();

  /// Equal expressions are one node, unless each makes a tensor or has a place that matters.
  NodeId add(Node node);
  /// The nodes that the roots depend on, with those, each before its operands.
  [[nodiscard]] std::vector<NodeId> below(std::span<const NodeId> roots,
                                          bool has_guards = true) const;
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }

  /// The text must outlive the graph. A device loses its index.
  Word word(std::string_view text);
  [[nodiscard]] std::string_view text(Word word) const {
    return words_.entries()[static_cast<std::size_t>(word)].word;
  }

 private:
  std::vector<Node> nodes_{1};
  std::unordered_map<std::uint64_t, NodeId> by_hash_;
  support::WordMap<Word> words_;
};

}  // namespace schemacheck::analysis::metadata
