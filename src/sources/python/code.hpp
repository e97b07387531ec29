#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "sources/python/lexer.hpp"

namespace schemacheck::sources::python {

[[gnu::always_inline]] inline bool is_same(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         (b.empty() || (a.front() == b.front() && std::memcmp(a.data(), b.data(), b.size()) == 0));
}

/// A run of tokens, usually an expression. The end is exclusive.
struct Tokens {
  TokenId begin = 0;
  TokenId end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] bool empty() const { return begin == end; }
};

/// A position in a file's list of statements. Statement 0 stands for the file itself.
using StatementId = std::uint32_t;

/// A simple statement, a decorator, or the header of a block without its colon.
struct Statement {
  Tokens tokens{};
  std::string_view keyword{};  // `if`, `def`, `with`... if it is a header
  StatementId parent = 0;      // the header of the block that holds it
  StatementId scope = 0;       // the nearest `def` or `class` that holds it
  StatementId body_end = 0;    // the first statement that it does not hold
  StatementId first_arm = 0;   // for an `else` and the like, its `if` or `try`; otherwise itself
  /// It is, or is inside, an `assertRaises` or `pytest.raises`.
  bool expects_error = false;
  /// It is a function with such a statement in it.
  bool tests_errors = false;
};

struct WrittenArgument {
  std::string_view keyword{};
  Tokens value{};
  Tokens whole{};
};

/// What stands between the parentheses of a call.
struct Arguments {
  std::vector<WrittenArgument> all;
  /// Where the first `*args` or `**kwargs` stands. These are not in `all`.
  std::optional<std::size_t> first_star{};

  /// Empty if it is absent.
  [[nodiscard]] Tokens named(std::string_view keyword) const;
  [[nodiscard]] Tokens at(std::size_t position, std::string_view keyword = {}) const;
};

struct Parameter {
  TokenId name = 0;
  bool is_positional = false;
  Tokens annotation{};
};

/// A Python file as tokens and nested statements, which is all the syntax that schemas need.
class Code {
 public:
  /// `text` must outlive the object.
  explicit Code(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::vector<Span>& directive_comments() const {
    return lexed_.directive_comments;
  }

  /// Positions beyond the ends, even those that wrap around, read as the end of a statement.
  [[nodiscard, gnu::always_inline]] const Token& token(TokenId id) const {
    return lexed_.tokens[id < lexed_.tokens.size() ? id : 0];
  }
  [[nodiscard]] TokenId token_count() const { return static_cast<TokenId>(lexed_.tokens.size()); }
  [[nodiscard, gnu::always_inline]] std::string_view word(TokenId id) const {
    const Span span = token(id).span;
    return {text_.data() + span.begin, span.size()};
  }
  /// Inlined, so that comparing with a literal takes a few instructions.
  [[nodiscard, gnu::always_inline]] bool is(TokenId id, std::string_view spelling) const {
    const Token& found = token(id);
    if (spelling.empty()) return found.span.empty();
    return found.first == spelling.front() && found.span.size() == spelling.size() &&
           (spelling.size() == 1 || is_same(word(id), spelling));
  }
  [[nodiscard]] bool is(TokenId id, TokenKind kind) const { return token(id).kind == kind; }
  [[nodiscard, gnu::always_inline]] bool opens(TokenId id, std::string_view bracket) const {
    return is(id, TokenKind::Open) && is(id, bracket);
  }
  /// The next token, or for an opening bracket the one after its partner.
  [[nodiscard]] TokenId after(TokenId id) const { return std::max(id, token(id).partner) + 1; }
  [[nodiscard]] Tokens inside(TokenId open) const { return {open + 1, token(open).partner}; }
  [[nodiscard]] Span span(Tokens tokens) const;
  /// Where a view into the text lies.
  [[nodiscard]] Span span_of(std::string_view part) const;

  /// The first `spelling` outside brackets, or else the end.
  [[nodiscard, gnu::always_inline]] TokenId find(Tokens tokens, std::string_view spelling) const {
    TokenId at = tokens.begin;
    while (at < tokens.end && !is(at, spelling)) at = after(at);
    return std::min(at, tokens.end);
  }
  /// The parts between separators outside brackets, without an empty last one.
  [[nodiscard]] std::vector<Tokens> split(Tokens tokens, std::string_view separator) const;
  /// Whether it is all one pair of brackets with their content.
  [[nodiscard]] bool is_bracketed(Tokens tokens) const;
  [[nodiscard]] Tokens without_parentheses(Tokens tokens) const;
  /// The longest `a.b.c` that ends with the token `last`; empty if that is no name.
  [[nodiscard]] Tokens dotted_name_ending(TokenId last) const;
  [[nodiscard]] bool is_dotted_name(Tokens tokens) const;
  /// Whether the token opens the arguments of a call to a name.
  [[nodiscard, gnu::always_inline]] bool opens_call(TokenId id) const {
    return opens(id, "(") && is(id - 1, TokenKind::Name) && !is(id - 2, "def") &&
           !is(id - 2, "class");
  }
  [[nodiscard]] Arguments arguments(TokenId open) const;

  [[nodiscard]] const std::vector<Statement>& statements() const { return statements_; }
  [[nodiscard]] const Statement& statement(StatementId id) const { return statements_[id]; }
  [[nodiscard]] StatementId statement_of(TokenId id) const;
  [[nodiscard]] bool holds(StatementId block, StatementId id) const {
    return block <= id && id < statement(block).body_end;
  }
  /// The name token of a `def` or `class`.
  [[nodiscard]] TokenId defined_name(StatementId header) const;
  /// Without `*args` and `**kwargs`.
  [[nodiscard]] std::vector<Parameter> parameters(StatementId function) const;
  /// The `def` that a call decorates, if the call is a decorator.
  [[nodiscard]] std::optional<StatementId> decorated_by(TokenId callee_begin) const;

 private:
  std::string_view text_;
  LexedText lexed_;
  std::vector<Statement> statements_;
};

[[gnu::always_inline]] inline bool is_one_of(std::string_view word,
                                             std::initializer_list<std::string_view> words) {
  for (const std::string_view one : words) {
    if (is_same(word, one)) return true;
  }
  return false;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace schemacheck::sources::python
