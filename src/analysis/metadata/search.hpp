#pragma once

#include <functional>
#include <span>

#include "analysis/metadata/evaluation.hpp"

namespace schemacheck::analysis::metadata {

/// Something that an input should meet.
struct Goal {
  std::uint64_t arguments = 0;  // that it depends on
  /// 0 if it is met. It runs on an evaluation that has been started.
  std::function<int(Evaluation&)> distance{};
  /// No size or number is set lower than this for its sake. If it is given, nothing is switched.
  std::int64_t least = INT64_MIN;
  NodeId test = 0;  // that it is about, if it is one
};

Goal holds(const Graph& graph, NodeId test);
Goal does_not_raise(const Graph& graph, NodeId value);

/// A local search: it takes a goal that fails, and changes one setting as its clues suggest.
class Search {
 public:
  /// The evaluations of nodes that one search, and all for one kernel, may take.
  static constexpr std::size_t max_steps_of_one = 40'000;
  static constexpr std::size_t max_steps = 1'000'000;

  /// Tensors are on `device`, unless a goal needs one on the CPU.
  Search(Evaluation& evaluation, Word device) : evaluation_(evaluation), device_(device) {}

  /// Says whether the input now meets all the goals. The dtypes of `pinned` arguments stay.
  bool solve(Input& input, std::span<const Goal> goals, std::uint64_t pinned = 0,
             std::size_t steps = max_steps_of_one);
  bool meets(const Input& input, std::span<const Goal> goals);
  /// Whether the latest search has stopped at a limit.
  [[nodiscard]] bool is_exhausted() const { return evaluation_.steps > limit_; }

 private:
  struct Move {
    std::size_t argument;
    Setting setting;
    bool is_ordinary;
  };

  void add_moves(const Input& input, const Clue& clue, const Goal& goal, bool is_wide);
  bool improve(Input& input, std::span<const Goal> goals, std::size_t failing);

  Evaluation& evaluation_;
  Word device_;
  std::uint64_t pinned_ = 0;
  std::size_t limit_ = 0;
  std::vector<int> distances_;  // by goal
  std::vector<Move> moves_;
  std::vector<std::pair<std::size_t, Setting>> left_;  // settings that it must not go back to
};

}  // namespace schemacheck::analysis::metadata
