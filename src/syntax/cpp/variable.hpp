#pragma once

#include <vector>

#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

/// A parameter or a data member.
struct Variable {
  const Token* name = nullptr;
  Tokens type{};
  Tokens whole{};  // without the default
  Tokens value{};  // after the `=`, or a list with its braces
  bool has_default = false;
  bool is_pack = false;
  bool is_array = false;  // or a pointer to a function
  /// It is, or has, a macro that may stand for any number of parameters.
  bool is_hidden = false;
};

/// `void`, `int`, `unsigned` and their kin.
bool is_fundamental(const Token& word);

/// Whether it keeps the value that it is declared with.
bool is_constant(const Variable& variable);

/// Reads `const std::optional<T>& bias = {}`.
Variable read_variable(Tokens tokens);
/// Reads `float *a, *b`. Each has a name, and the first one's type.
std::vector<Variable> read_variables(Tokens tokens);
/// Reads what stands between a function's parentheses.
std::vector<Variable> read_parameters(Tokens list);

}  // namespace schemacheck::syntax::cpp
