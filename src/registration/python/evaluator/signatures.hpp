#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "registration/definition.hpp"
#include "registration/python/evaluator/interpreter.hpp"
#include "torch/hints.hpp"

namespace schemacheck::registration::python::evaluator {

/// A function as `inspect.signature` shows it to PyTorch, with the places of its parts.
struct Signature {
  const Closure* function = nullptr;
  torch::HintedSignature hinted{};
  MutatedArguments mutated{};
  Location tags_where{};
  /// False if unresolved code may have changed the hints.
  bool is_certain = true;
  /// For each quoted hint that raises, the name that its module lacks.
  std::vector<std::pair<Syntax, std::string>> undefined_names{};

  void set_mutated(MutatedArguments arguments);
  [[nodiscard]] Syntax parameter(std::size_t index) const {
    return function->node.parameters()[index];
  }
  /// The source of a part; absent if the function does not spell it.
  [[nodiscard]] Syntax syntax(torch::HintPlace place) const;
  [[nodiscard]] Location locate(torch::HintPlace place) const;
  /// Each piece maps to the part that it comes from.
  [[nodiscard]] MappedText schema(const std::vector<torch::SchemaPiece>& pieces) const;
};

/// Turns the values of hints and defaults into what PyTorch's tables take.
class SignatureReader {
 public:
  SignatureReader(const Modules& modules, Interpreter& interpreter, Heap& heap, TorchRange torch)
      : modules_(modules), interpreter_(interpreter), heap_(heap), torch_(torch) {}

  /// Without `mutates_args` and tags. Empty unless the value is one function of the tree.
  std::optional<Signature> read(Value function);

 private:
  torch::Hint read_annotation(Syntax annotation, Signature& signature);
  torch::Hint read_hint(Value value, Signature& signature);
  torch::Hint read_quoted(Syntax expression, Signature& signature);
  torch::Hint read_string(std::string_view text, Signature& signature);
  torch::Default read_default(Value value);
  [[nodiscard]] bool may_be_opaque(Value type);

  const Modules& modules_;
  Interpreter& interpreter_;
  Heap& heap_;
  TorchRange torch_;
  std::optional<bool> has_opaque_classes_;
  Syntax annotation_;                         // that is being read
  std::deque<syntax::python::Tree> strings_;  // the quoted hints, whose names values may refer to
};

}  // namespace schemacheck::registration::python::evaluator
