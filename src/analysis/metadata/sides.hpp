#pragma once

#include <optional>
#include <string>

#include "analysis/metadata/comparison.hpp"
#include "analysis/metadata/evaluation.hpp"

namespace schemacheck::analysis::metadata {

/// One aspect of a result, or of an element of a result that is a list.
struct Question {
  std::size_t result = 0;
  int element = -1;
  Aspect aspect = Aspect::Shape;
};

enum class Side : std::uint8_t { Kernel, Fake };

/// Holds what a kernel and a fake return against each other, for the input of an evaluation.
struct Sides {
  /// Unknown if the side does not return as many results as the schema has.
  Datum part(Evaluation& evaluate, Side side, Question question) const;
  /// 0 if they agree, and empty if that is not known. Otherwise it leaves clues.
  std::optional<int> distance(Evaluation& evaluate, Question question) const;
  /// The aspect as a message shows it.
  std::string describe(Evaluation& evaluate, Side side, Question question) const;

  [[nodiscard]] std::string_view name_of(std::size_t argument) const;
  [[nodiscard]] NodeId node(Side side) const { return side == Side::Kernel ? kernel : fake; }
  [[nodiscard]] std::uint64_t arguments() const {
    return graph[kernel].arguments | graph[fake].arguments;
  }

  const Schema& schema;
  const Graph& graph;
  NodeId kernel = 0;
  NodeId fake = 0;
  Word device = Word::Cuda;  // of the inputs
  bool has_meta_kernel = false;
  bool has_python_kernel = false;
  const Kernel* namer = nullptr;  // of the arguments, in place of the schema

 private:
  /// An earlier result with the same memory.
  std::optional<std::size_t> twin(Evaluation& evaluate, Side side, Question question) const;
};

}  // namespace schemacheck::analysis::metadata
