#pragma once

#include <map>
#include <span>
#include <string>

#include <schemacheck/schema.hpp>

#include "analysis/metadata/graph.hpp"
#include "analysis/metadata/phrase.hpp"

namespace schemacheck::analysis::metadata {

/// Writes the nodes of a graph as Python.
class Printer {
 public:
  /// The nodes that one operator may visit. A node is visited again on each path.
  static constexpr std::size_t max_steps = 20'000;

  /// `names` are those of the schema's arguments in Python.
  Printer(const Graph& graph, const Schema& schema, std::span<const std::string> names)
      : graph_(graph), schema_(schema), names_(names) {}

  Phrase print(NodeId id);

 private:
  /// A call of a function that has a formula.
  struct Application {
    const Node& node;
    Phrases arguments;
  };

  [[nodiscard]] Phrase argument(std::int64_t position) const;
  [[nodiscard]] Phrase word(std::string_view text) const;
  Phrase choose(NodeId id);
  /// Empty if the assumptions leave it open. `open` is then the test that the code makes first.
  std::optional<bool> holds(NodeId condition, NodeId& open);
  Phrase split(NodeId test, NodeId id);
  Phrase apply(const models::Formula& formula, const Application& call);

  const Graph& graph_;
  const Schema& schema_;
  std::span<const std::string> names_;
  std::map<NodeId, bool> assumed_;
  int rank_tests_ = 0;  // among those
  std::size_t steps_ = 0;
};

}  // namespace schemacheck::analysis::metadata
