#pragma once

#include <optional>
#include <string>
#include <vector>

#include "extract/cpp/receiver.hpp"
#include "extract/cpp/symbols.hpp"
#include "extract/facts.hpp"

namespace schemacheck::extract::cpp {

/// One call that registers something.
struct Call {
  const Receiver* receiver = nullptr;
  Place place{};
  Branches branches{};
  Location statement{};
};

/// Turns the arguments of a registration, with macros expanded, into facts.
class Recorder {
 public:
  Recorder(const Symbols& symbols, const Call& call, Facts& facts)
      : symbols_(symbols), call_(call), receiver_(*call.receiver), facts_(facts) {}

  void def(Tokens arguments);
  void impl(Tokens arguments);
  /// `op` of a `RegisterOperators`.
  void op(Tokens arguments);
  /// `def` of a pybind11 module.
  void export_function(Tokens arguments);
  /// `TORCH_SELECTIVE_SCHEMA` outside a `def`, as TorchScript's own operators are written.
  void selective_schema(Tokens arguments);
  /// A statement in a library's block that calls a macro which is out of sight.
  void unknown_macro(const Token& name, Tokens arguments);
  void skip(std::string reason, std::string name_pattern = "*");

 private:
  std::optional<MappedText> static_schema(Tokens expression);
  Binding& bind(MappedText name, Tokens kernel);
  Definition& define(MappedText schema);
  Definition* define_with_kernel(MappedText text, Tokens kernel);
  [[nodiscard]] bool is_doubtful() const { return receiver_.kind == Receiver::Kind::Doubtful; }

  const Symbols& symbols_;
  const Call& call_;
  const Receiver& receiver_;
  Facts& facts_;
};

}  // namespace schemacheck::extract::cpp
