#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/engine.hpp"
#include "analysis/metadata/graph.hpp"

namespace schemacheck::analysis::metadata {

/// What a kernel or a fake returns.
struct Outcome {
  NodeId value = 0;  // a list if there are several results; 0 if no `return` is reached
  std::vector<Condition> facts{};
  std::vector<Value> dispatches{};  // the calls of macros that choose code by a dtype
  std::vector<Value> sizes{};       // that it asks for, each `None` on the paths that do not
};

/// Runs the functions of one operator, and puts their results into one graph.
class Outcomes final : Domain {
 public:
  /// For each function.
  static constexpr std::size_t max_steps = 30'000;

  Outcomes(const Environment& environment, const Schema& schema);

  /// Any of the functions may be the one that runs, as with those of two builds.
  Outcome follow(std::span<const Kernel> functions, bool are_fakes = false);
  /// The tests that an input must pass for it to return, each apart.
  std::vector<NodeId> checks(const Outcome& outcome);
  NodeId node_of(Value value);

  Graph graph;

 private:
  [[nodiscard]] bool matters(const Reach& reach) const override;
  [[nodiscard]] bool follows_operators() const override { return true; }
  [[nodiscard]] bool follows_values() const override { return true; }
  [[nodiscard]] bool is_tracing() const override { return is_tracing_; }
  [[nodiscard]] bool wants(const Effect& effect) const override {
    return effect.event.name == ir::other_defaults;
  }
  void record(const Effect& effect, std::span<const CallStep* const>) override {
    defaults_changed_ = effect.event.where;
  }
  void observe(Value value) override;
  void note_size(Value size) override;

  NodeId node_of(Condition condition);
  NodeId convert(Value value);
  NodeId convert_global(Value global);
  NodeId with_operands(Node node, Entries operands);
  /// Runs a call that was put off, or the definition of a constant.
  NodeId run_apart(Value value);

  const Schema& schema_;
  Engine engine_;
  std::vector<Value> arguments_;
  Outcome running_;
  bool is_tracing_ = false;
  std::optional<support::Location> defaults_changed_;
  std::unordered_set<CellId> handed_over_;
  std::unordered_map<Value, NodeId> values_;
  std::unordered_map<Condition, NodeId> conditions_;
  std::uint32_t depth_ = 0;
};

}  // namespace schemacheck::analysis::metadata
