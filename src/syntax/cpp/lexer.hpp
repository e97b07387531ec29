#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/cpp/token.hpp"

namespace schemacheck::syntax::cpp {

struct Source {
  FileId file = 0;
  std::string_view text{};
  bool is_template = false;  // Jinja's, so `{{`, `{%` and `{#` are not braces
};

/// Whether the text has a Jinja statement.
bool is_template(std::string_view text);

/// Splits any bytes into C++ tokens. A literal that is never closed ends with its line.
class Lexer {
 public:
  explicit Lexer(const Source& source, std::size_t start = 0);

  Token next() {
    Token token;
    read_next(token);
    return token;
  }
  /// The same in place, since copying a token that was just made stalls the processor.
  void read_next(Token& token);
  /// An `End` token, and no move past the line break, once the logical line has no more.
  Token next_in_line();
  /// The next `#` that starts a line or the next Jinja statement, and if asked the next brace. It
  /// is many times as fast as reading the tokens before.
  Token next_landmark(bool wants_braces);
  /// Moves to the partner of the `(` or `<` just read, if it is near and only plain code stands
  /// before it.
  bool skip_to_partner();
  /// Moves to the end of the logical line.
  void skip_line();
  [[nodiscard]] bool is_first_in_line(std::size_t offset) const;
  void seek(std::size_t offset) { position_ = offset; }
  [[nodiscard]] std::uint32_t position() const { return static_cast<std::uint32_t>(position_); }
  /// Adds to `comments` those from now on that contain `schemacheck:`.
  void keep_directive_comments(std::vector<Span>& comments) { comments_ = &comments; }

 private:
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] std::size_t after(std::string_view closer, std::size_t from) const;
  [[nodiscard]] std::size_t end_of_line_comment() const;

  [[nodiscard]] bool is_at_template_value() const;
  void skip_space(bool stays_in_line);
  bool skip_comment();
  void skip_literal(std::size_t earliest);
  [[gnu::noinline]] void read_any_kind(Token& token, std::size_t previous_end);
  Token read(std::size_t previous_end);
  void read_here(Token& token, std::size_t previous_end);
  void finish(Token& token, std::size_t begin, TokenKind kind, std::size_t previous_end) const;
  TokenKind scan();
  TokenKind scan_word();
  TokenKind scan_template_word();
  TokenKind scan_number();
  TokenKind scan_quoted();
  TokenKind scan_raw_string();
  TokenKind scan_punctuator();

  std::string_view text_;
  std::size_t position_;
  FileId file_;
  bool is_template_;
  std::vector<Span>* comments_ = nullptr;
};

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

/// The length of the backslash and line break at the start of `text`, or 0 if there is none.
std::size_t splice_length(std::string_view text);

}  // namespace schemacheck::syntax::cpp
