#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::sources::cpp {

enum class TokenKind : std::uint8_t {
  End,
  Word,
  Number,
  String,       // a whole narrow literal, with its prefix and quotes
  Stringified,  // the result of `#x`; the text is its value
  Punctuator,
  Template,  // Jinja's `{% ... %}`
  Opaque,    // anything else: a character, a broken literal, a value that only the build knows
  // The edges of a conditional's live arms.
  If,
  Else,
  EndIf,
};

struct Token {
  std::string_view text{};
  Span span{};
  TokenKind kind = TokenKind::End;
  bool starts_line = false;
  bool follows_space = false;
  bool is_in_macro = false;  // spelt in the body of a `#define`
  bool is_expanded = false;  // has been through macro expansion

  /// Whether this is the given word or punctuator. Inlined, so that a literal costs little.
  [[nodiscard, gnu::always_inline]] bool is(std::string_view spelling) const {
    return text.size() == spelling.size() &&
           (kind == TokenKind::Word || kind == TokenKind::Punctuator) &&
           std::memcmp(text.data(), spelling.data(), spelling.size()) == 0;
  }
  [[nodiscard, gnu::always_inline]] bool is_any(
      std::initializer_list<std::string_view> spellings) const {
    for (const std::string_view spelling : spellings) {
      if (is(spelling)) return true;
    }
    return false;
  }
  [[nodiscard]] bool is_word() const { return kind == TokenKind::Word; }
  [[nodiscard]] bool is_string() const {
    return kind == TokenKind::String || kind == TokenKind::Stringified;
  }
  [[nodiscard]] bool is_edge() const { return kind >= TokenKind::If; }
  /// 1 for `(`, `[` and `{`, -1 for their partners, and otherwise 0.
  [[nodiscard]] int nesting() const;
  /// A word in capitals, which by convention is a macro.
  [[nodiscard]] bool looks_like_macro() const;
  [[nodiscard]] bool mentions(std::string_view part) const {
    return is_word() && text.find(part) != std::string_view::npos;
  }
};

using Tokens = std::span<const Token>;

/// Whether `<` and `>` count as brackets, as they do in types but not for the preprocessor.
enum class Angles : std::uint8_t { Ignore, Nest };

/// The parts between the commas that no bracket encloses. No tokens give no parts.
std::vector<Tokens> split_at_commas(Tokens tokens, Angles angles);
/// The index after the bracket that closes the one at `open`, or the size if none does.
std::size_t after_group(Tokens tokens, std::size_t open);
/// From the first token to the last, or the first alone if macros have put them out of order.
Span span_of(Tokens tokens);
/// The tokens' text, with one space wherever the source has any.
std::string spelling_of(Tokens tokens);

}  // namespace schemacheck::sources::cpp
