#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "syntax/cpp/stream.hpp"

namespace schemacheck::registration::cpp {

using syntax::cpp::Token;
using syntax::cpp::TokenKind;
using syntax::cpp::Tokens;

/// The tokens inside a pair of parentheses.
struct Group {
  std::vector<Token> tokens;
  bool is_closed = false;
};

/// Walks code and tracks where it is. Each arm of a conditional starts from the nesting that its
/// `#if` had, and the first arm's nesting holds after `#endif`, so arms need not balance.
class Cursor {
 public:
  /// Scopes are numbered from 1 in the order they are opened; 0 is the outermost.
  using ScopeId = std::uint32_t;

  Cursor(const syntax::cpp::Unit& unit, Span range) : stream_(unit, range, texts_) {}

  Token next();
  const Token& peek() { return stream_.peek(); }
  /// Takes the next token if it is the given word or punctuator.
  bool accept(std::string_view spelling);
  /// Takes the tokens up to the partner of the `(` just taken, or until it plainly has none.
  Group take_parenthesised();
  /// The tokens of the statement so far, edges aside, or only the latest of a long one.
  [[nodiscard]] Tokens statement() const { return statement_; }
  /// The token `back` places before the statement's latest, or an `End`.
  [[nodiscard]] Token earlier(std::size_t back) const {
    return back < statement_.size() ? statement_[statement_.size() - 1 - back] : Token{};
  }

  /// Opens a scope that lasts until the innermost open brace closes.
  ScopeId open_scope();
  [[nodiscard]] ScopeId scope() const { return nesting_.scope; }
  [[nodiscard]] ScopeId parent_of(ScopeId scope) const { return scopes_[scope].parent; }
  /// How many braces have been opened inside `scope`, and not closed.
  [[nodiscard]] std::uint32_t depth_in(ScopeId scope) const {
    return nesting_.depth - scopes_[scope].depth;
  }
  /// How many braces and conditionals are open.
  [[nodiscard]] std::size_t level() const { return nesting_.depth + forks_.size(); }
  [[nodiscard]] syntax::cpp::Stream& stream() { return stream_; }

 private:
  struct Nesting {
    std::uint32_t depth = 0;
    ScopeId scope = 0;
  };
  struct Scope {
    ScopeId parent = 0;
    std::uint32_t depth = 0;
  };
  struct Fork {
    Nesting at_start;
    std::optional<Nesting> after_first_arm{};
  };

  void cross(const Token& edge);

  syntax::cpp::MadeTexts texts_;
  syntax::cpp::Stream stream_;
  std::vector<Token> statement_;
  Nesting nesting_;
  std::vector<Scope> scopes_{Scope{}};
  std::vector<Fork> forks_;
};

/// The tokens once for each arm of the one conditional among them, without its edges. Tokens with
/// no conditional, with several or with one of Jinja's come back as they are.
std::vector<std::vector<Token>> split_by_arm(Tokens tokens);

}  // namespace schemacheck::registration::cpp
