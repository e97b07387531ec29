#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "registration/cpp/names.hpp"
#include "registration/cpp/receiver.hpp"
#include "registration/cpp/release_guard.hpp"
#include "registration/facts.hpp"
#include "torch/kernel_types.hpp"

namespace schemacheck::registration::cpp {

/// A C++ class that is registered with PyTorch.
struct CustomClass {
  std::string type;  // as `DeclaredType::resolved` spells it
  std::string name;  // `namespace.Name`
  FileId file = 0;

  friend bool operator==(const CustomClass&, const CustomClass&) = default;
};

/// Parameters, by the file and the offset of their names.
using ParameterSet = std::set<std::pair<FileId, std::uint32_t>>;

/// What reading one file finds, with the functions that it hands its libraries to.
struct FileFacts {
  Facts facts;
  std::vector<CustomClass> classes;
  ParameterSet parameters;         // that the file declares as libraries
  ParameterSet filled_parameters;  // that it passes a library to
};

/// The state that the walk of a file shares with the walks of those functions.
struct Walk {
  const Symbols& symbols;
  /// The macros that may open a block, besides PyTorch's.
  std::span<const std::string> openers;
  /// Names the custom classes. If it is not set, the walk only collects them.
  torch::ClassNames class_names{};
  /// The `Library` parameters that no block fills, which are read as libraries of unknown
  /// namespace.
  ParameterSet loose_parameters{};
  TorchRange torch{};
  ReleaseGuards release_guards{};
  FileFacts found{};
  std::uint32_t branch_count = 0;
  std::size_t bytes_followed = 0;

  /// A made-up condition that no other statement is under.
  Branch new_branch() { return {++branch_count, 0}; }
};

/// One call that registers something.
struct Registration {
  const Receiver* receiver = nullptr;
  Context context{};
  Branches branches{};
  Location statement{};
};

/// Turns the arguments of a registration, with macros expanded, into facts.
class FactBuilder {
 public:
  FactBuilder(Walk& walk, const Registration& call)
      : walk_(walk), call_(call), receiver_(*call.receiver), facts_(walk.found.facts) {}

  void def(Tokens arguments);
  void impl(Tokens arguments);
  /// `op` of a `RegisterOperators`.
  void op(Tokens arguments);
  /// `def` of a pybind11 module.
  void export_function(Tokens arguments);
  /// `TORCH_SELECTIVE_SCHEMA` outside a `def`, as TorchScript's own operators are written.
  void selective_schema(Tokens arguments);
  /// A statement in a library's block that calls an unresolved macro.
  void unknown_macro(const Token& name, Tokens arguments);
  /// `class_<T>(...)`, from the `<` on.
  void custom_class(Tokens tokens);
  void skip(std::string reason, std::string name_pattern = "*");
  /// Reports `prefix` and `word` as a name of PyTorch's API if a supported release lacks it.
  void check_api_name(const Token& word, std::string_view prefix = {});

 private:
  std::optional<MappedText> static_schema(Tokens expression);
  Binding& bind(MappedText name, Tokens kernel);
  Definition& define(MappedText schema);
  torch::ReleaseGuard release_guard();
  Definition* define_with_kernel(MappedText text, Tokens kernel);
  [[nodiscard]] bool is_doubtful() const { return receiver_.kind == Receiver::Kind::Doubtful; }

  Walk& walk_;
  const Registration& call_;
  const Receiver& receiver_;
  Facts& facts_;
};

}  // namespace schemacheck::registration::cpp
