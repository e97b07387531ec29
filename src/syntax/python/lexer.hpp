#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "support/ascii.hpp"
#include "syntax/python/kinds.hpp"

namespace schemacheck::syntax::python {

enum class Token : std::uint8_t {
  End,
  Newline,  // with the blank lines and the indentation after it
  Invalid,
  Name,
  Number,
  String,
  FormatStart,  // the prefix and quotes of an f-string or a t-string, whose rest the parser reads
  Operator,     // see `op`
  Augment,      // `+=` and its kin; see `op`
  // clang-format off
  OpenRound, CloseRound, OpenSquare, CloseSquare, OpenCurly, CloseCurly,
  Comma, Colon, Semicolon, Dot, Ellipsis, Equals, Walrus, Arrow, Bang, Tilde,
  False, None, True, And, As, Assert, Async, Await, Break, Class, Continue, Def, Del, Elif, Else,
  Except, Finally, For, From, Global, If, Import, In, Is, Lambda, Nonlocal, Not, Or, Pass, Raise,
  Return, Try, While, With, Yield,
  // clang-format on
};

/// How a string literal is written. Its bits are the `detail` of a `Text`.
struct Quotes {
  enum Bit : std::uint8_t {
    Double = 1,
    Triple = 2,
    Raw = 4,
    Bytes = 8,
    Format = 16,
    Template = 32
  };

  std::uint8_t bits = 0;

  [[nodiscard]] bool has(Bit bit) const { return (bits & bit) != 0; }
  [[nodiscard]] char mark() const { return has(Double) ? '"' : '\''; }
  [[nodiscard]] std::uint32_t width() const { return has(Triple) ? 3 : 1; }
  [[nodiscard]] bool closes_at(std::string_view text, std::size_t at) const {
    return text[at] == mark() && (!has(Triple) || (at + 2 < text.size() && text[at + 1] == mark() &&
                                                   text[at + 2] == mark()));
  }
};

/// Whether a byte can be part of an identifier.
constexpr bool is_name_part(char c) { return support::is_word_part(c) || !support::is_ascii(c); }
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// Gives one token at a time, of any bytes. A copy is a place to come back to.
class Lexer {
 public:
  /// Starts at a `Newline`. Adds each comment with `schemacheck:` to `directives`, if given.
  explicit Lexer(std::string_view text, std::uint32_t from = 0,
                 std::vector<Span>* directives = nullptr);

  [[nodiscard]] Token token() const { return token_; }
  [[nodiscard]] Span span() const { return {begin_, at_}; }
  [[nodiscard]] std::string_view word() const { return {text_.data() + begin_, at_ - begin_}; }
  [[nodiscard]] Op op() const { return op_; }
  [[nodiscard]] Quotes quotes() const { return quotes_; }
  /// Where the characters of a `String` start.
  [[nodiscard]] std::uint32_t content_begin() const { return content_begin_; }
  /// Of the line that the last `Newline` led to.
  [[nodiscard]] std::uint32_t indent() const { return indent_; }
  /// Of the last token before this one that is no `Newline`.
  [[nodiscard]] std::uint32_t previous_end() const { return previous_end_; }
  /// The number of open brackets, inside which a line break is a blank.
  [[nodiscard]] std::uint32_t brackets() const { return brackets_; }
  /// Whether a comma or a closing bracket touches the token.
  [[nodiscard]] bool ends_element() const {
    return peek() == ',' || peek() == ')' || peek() == ']';
  }

  void advance();
  /// Takes the text up to `offset` for one token, and advances.
  void resume(std::uint32_t offset, std::uint32_t brackets);
  /// Advances as if no bracket were open and no string had fields.
  void skim();

 private:
  [[nodiscard]] char peek(std::uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool take(char c);
  void skip(const support::ByteTable& bytes);
  bool skip_line_break();
  void skip_comment();
  void skip_to_next_line();
  Token read_word();
  Token read_number();
  Token read_string(Quotes prefix);
  Token read_string_end();
  Token read_symbol(char c);
  Token read_operator(Op op);
  Token read_comparison(Op op);

  std::string_view text_;
  std::vector<Span>* directives_;
  std::uint32_t at_;
  std::uint32_t begin_;
  std::uint32_t previous_end_;
  std::uint32_t content_begin_ = 0;
  std::uint32_t indent_ = 0;
  std::uint32_t brackets_ = 0;
  Token token_ = Token::Newline;
  Op op_ = Op::None;
  Quotes quotes_{};
};

}  // namespace schemacheck::syntax::python
