#pragma once

#include <vector>

#include "analysis/metadata/input.hpp"

namespace schemacheck::analysis::metadata {

/// Gives the nodes of a graph their values for one input after another.
class Evaluation {
 public:
  /// How far a requirement that fails outright is from holding.
  static constexpr int whole_miss = 32;

  explicit Evaluation(const Graph& graph) : graph_(graph) {}

  /// Forgets the values that the input changes, or all if their `clues` are wanted.
  void start(const Input& input, std::vector<Clue>* clues = nullptr);
  /// The `number` of a datum that raises says how far the input is from one that does not.
  const Datum& operator()(NodeId id) {
    return is_known_[id] != 0 ? memos_[id].value : remember(id);
  }
  /// 0 unless the node is known to have the other truth value, or to raise.
  int distance(NodeId id, bool wanted);
  /// Adds the guards that have decided the node's value.
  void add_path(NodeId id, std::vector<NodeId>& guards);

  Workspace work;
  std::size_t steps = 0;

 private:
  struct Memo {
    Datum value;
    int passed = 0;
    int distance = -1;          // from the truth value that it does not have
    int chosen = -1;            // the position of the guard that holds
    std::uint32_t on_path = 0;  // the latest round that found it there
  };

  [[gnu::noinline]] const Datum& remember(NodeId id);
  Datum evaluate(NodeId id);
  Datum decide(const Node& node);
  Datum choose(NodeId id);
  Datum apply(const models::Formula& formula, const models::Model& model, Data arguments);

  const Graph& graph_;
  Input input_;
  std::vector<Memo> memos_;
  std::vector<std::uint8_t> is_known_;
  std::vector<NodeId> known_;
  std::size_t steps_at_flush_ = 0;
  std::uint32_t round_ = 0;
};

}  // namespace schemacheck::analysis::metadata
