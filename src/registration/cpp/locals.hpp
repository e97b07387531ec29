#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "syntax/cpp/token.hpp"

namespace schemacheck::registration::cpp {

/// The local variables that hold a string or a function, as in `auto kernel = &f;`, and have been
/// used only in registrations since.
class Locals {
 public:
  /// Notes the statement if it declares one. `level` counts the braces and conditionals around it.
  void declare(syntax::cpp::Tokens statement, std::size_t level);
  void forget(std::string_view name) { values_.erase(name); }
  void forget_deeper_than(std::size_t level);
  /// The arguments of a call, with each that is one of the variables replaced by its value.
  [[nodiscard]] std::vector<syntax::cpp::Token> substitute(syntax::cpp::Tokens arguments) const;

 private:
  std::map<std::string_view, std::vector<syntax::cpp::Token>> values_;
  std::vector<std::pair<std::size_t, std::string_view>> declared_;  // with their levels, in order
};

}  // namespace schemacheck::registration::cpp
