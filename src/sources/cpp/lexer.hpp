#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "sources/cpp/token.hpp"

namespace schemacheck::sources::cpp {

/// Splits any bytes into C++ tokens. A literal that is never closed ends with its line.
class Lexer {
 public:
  explicit Lexer(std::string_view text, std::size_t start = 0) : text_(text), position_(start) {}

  Token next() {
    Token token;
    read(token);
    return token;
  }
  /// The same, into a blank token.
  void read(Token& token);
  /// Passes over plain code up to the next brace, literal, comment or `#`, if that is before
  /// `limit`.
  void skim(std::size_t limit);
  /// The comments so far that contain `schemacheck:`.
  [[nodiscard]] const std::vector<Span>& directive_comments() const { return directive_comments_; }

 private:
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] std::size_t after(std::string_view closer, std::size_t from) const;
  [[nodiscard]] std::size_t end_of_line_comment() const;
  bool skip_space();
  void skip_comment(std::size_t end);
  TokenKind scan();
  TokenKind scan_word();
  TokenKind scan_number();
  TokenKind scan_quoted();
  TokenKind scan_raw_string();
  TokenKind scan_punctuator();

  std::string_view text_;
  std::size_t position_;
  std::size_t skimmed_to_ = 0;
  bool is_template_ = false;  // a Jinja statement was seen, so `{# #}` is a comment
  std::vector<Span> directive_comments_;
};

/// The length of the backslash and line break at the start of `text`, or 0 if there is none.
std::size_t splice_length(std::string_view text);

}  // namespace schemacheck::sources::cpp
