#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/type.hpp>

#include "sources/cpp/token.hpp"

namespace schemacheck::sources::cpp {

/// A C++ type as the schema type that PyTorch infers from it.
struct InferredType {
  enum class Status : std::uint8_t {
    Unknown,  // an alias, a template parameter, a custom class
    Known,
    Refused,  // such as `int` or `float`, which no kernel may use
  };

  Status status = Status::Unknown;
  TypeKind kind = TypeKind::Any;  // `void` is an empty tuple
  std::vector<InferredType> elements{};

  [[nodiscard]] bool is(TypeKind wanted) const { return status == Status::Known && kind == wanted; }
};

/// A parameter, or a return type.
struct Declared {
  InferredType type;
  std::string type_spelling{};
  std::string name{};
  Span span{};
  bool is_reference = false;
  bool is_const = false;
  bool is_vector = false;
};

/// Names that do not mean here what they mean in PyTorch: aliases and template parameters.
using Shadowed = std::set<std::string_view>;

/// Whether the word is a name that the table of types knows.
bool is_type_name(const Token& word);
/// Reads `const std::optional<at::Tensor>& bias = {}`. Empty if it may not be one parameter.
std::optional<Declared> read_parameter(Tokens tokens, const Shadowed& shadowed);
/// Reads the type at the end of what stands before a function's name.
Declared read_return_type(Tokens head, const Shadowed& shadowed);

}  // namespace schemacheck::sources::cpp
