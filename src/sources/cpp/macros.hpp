#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "sources/cpp/token.hpp"

namespace schemacheck::sources::cpp {

struct Macro {
  bool is_function_like = false;
  bool is_variadic = false;
  /// Mentions a library or a registration, itself or through an earlier macro.
  bool registers = false;
  /// Has another definition that the build may choose, so its value is not known.
  bool is_ambiguous = false;
  std::vector<std::string_view> parameters{};
  std::vector<Token> body{};
};

/// The macros that one file defines, with expansion of bounded depth and size.
class Macros {
 public:
  explicit Macros(std::size_t file_size);

  /// `line` is what follows `#define`. An overridable macro is a default under `#ifndef NAME`.
  void define(Tokens line, bool is_conditional, bool is_overridable);
  void undefine(std::string_view name) { macros_.erase(name); }
  /// Null unless `token` names a macro.
  [[nodiscard]] const Macro* find(const Token& token) const;
  /// Empty if a limit is passed. An ambiguous macro becomes an opaque token.
  std::optional<std::vector<Token>> expand(Tokens tokens);

 private:
  using Arguments = std::vector<Tokens>;

  bool expand_into(Tokens tokens, std::vector<Token>& output, unsigned depth);
  bool substitute(const Macro& macro, const Arguments& arguments, std::vector<Token>& output,
                  unsigned depth);
  bool spend(std::size_t cost);
  Token stringify(Tokens argument, Span place);
  bool paste(Token& left, const Token& right);

  std::unordered_map<std::string_view, Macro> macros_;
  std::vector<const Macro*> active_;    // those being expanded, which must not expand again
  std::deque<std::string> made_texts_;  // of stringified and pasted tokens
  std::size_t defined_tokens_ = 0;
  std::size_t file_budget_;
  std::size_t use_budget_ = 0;
};

}  // namespace schemacheck::sources::cpp
