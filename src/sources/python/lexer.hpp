#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "support/ascii.hpp"

namespace schemacheck::sources::python {

enum class TokenKind : std::uint8_t {
  Name,
  Number,
  String,  // with its prefix and quotes
  Symbol,
  Open,      // a bracket that has its `Close`
  Close,     // a bracket that has its `Open`
  Unclosed,  // a bracket or a string without an end
  End,       // of a statement
};

/// A position in a file's list of tokens.
using TokenId = std::uint32_t;

struct Token {
  Span span;
  TokenId partner = 0;  // of a bracket; any other token is its own
  TokenKind kind = TokenKind::End;
  char first = 0;  // of its text, which settles most comparisons
};

struct LogicalLine {
  TokenId first = 0;
  std::uint32_t indent = 0;
};

struct LexedText {
  std::vector<Token> tokens;  // an `End` comes first, and after each logical line
  std::vector<LogicalLine> lines;
  std::vector<Span> directive_comments;
};

/// Takes any bytes, in linear time.
LexedText lex(std::string_view text);

/// Whether a byte can be part of an identifier.
constexpr bool is_name_part(char c) { return support::is_word_part(c) || !support::is_ascii(c); }
constexpr bool is_quote(char c) { return c == '"' || c == '\''; }
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

}  // namespace schemacheck::sources::python
