#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/location.hpp"
#include "support/word_map.hpp"

namespace schemacheck::syntax::cpp {

using support::FileId;
using support::Location;

enum class TokenKind : std::uint8_t {
  End,
  Word,
  Number,
  String,       // a whole narrow literal, with its prefix and quotes
  Stringified,  // the result of `#x`; the text is its value
  /// `<<` and `>>` come as single characters, since they may be brackets. So `<<<` is three tokens.
  Punctuator,
  Template,  // Jinja's `{% ... %}` or `{{ ... }}`, with any word that it touches
  Opaque,    // anything else, such as a character or a broken literal
  Unread,    // all that stands between two parentheses of an outline

  // The edges of a conditional's live arms. `Else` also stands for `#elif`.
  If,
  Else,
  EndIf,
};

struct Token {
  std::string_view text{};
  Span span{};
  FileId file = 0;
  TokenKind kind = TokenKind::End;
  bool follows_space : 1 = false;
  bool is_in_macro : 1 = false;  // spelt in the body of a `#define`
  bool is_expanded : 1 = false;  // has been through expansion, and is no known macro
  /// From a macro that the build may define otherwise, or made of an unresolved one.
  bool is_uncertain : 1 = false;
  /// The `{` of a block that a macro repeats. The repeats are `{ ; }`, and their braces have the
  /// same address of text.
  bool is_shared : 1 = false;

  /// Whether this is the given word or punctuator. Inlined, so that a literal costs little.
  [[nodiscard, gnu::always_inline]] bool is(std::string_view spelling) const {
    return support::is_same_word(text, spelling) &&
           (kind == TokenKind::Word || kind == TokenKind::Punctuator);
  }
  [[nodiscard, gnu::always_inline]] bool is_any(
      std::initializer_list<std::string_view> spellings) const {
    if (kind != TokenKind::Word && kind != TokenKind::Punctuator) return false;
#ifndef SCHEMACHECK_SANITIZED  // Instrumented, the unrolled loops take minutes to compile.
#pragma GCC unroll 32
#endif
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
  [[nodiscard]] Location where() const { return {file, span}; }
  /// 1 for `(`, `[` and `{`, -1 for their partners, and otherwise 0.
  [[nodiscard]] int nesting() const {
    if (kind != TokenKind::Punctuator) return 0;
    const char c = text.front();
    if (c == '(' || c == '[' || c == '{') return 1;
    return c == ')' || c == ']' || c == '}' ? -1 : 0;
  }
  /// A word in capitals, which by convention is a macro.
  [[nodiscard]] bool looks_like_macro() const;
  [[nodiscard]] bool mentions(std::string_view part) const {
    return is_word() && text.find(part) != std::string_view::npos;
  }
};

using Tokens = std::span<const Token>;
/// The texts of the tokens that `#` and `##` make. Moving it leaves them in place.
using MadeTexts = std::forward_list<std::string>;

/// Tokens with their macros expanded. Their texts live as long as this and the files do.
struct Expansion {
  std::vector<Token> tokens;
  MadeTexts texts;
  bool is_cut = false;  // the last macros are not expanded, or the last statements left out
};

/// Whether `<` and `>` count as brackets, as they do in types but not for the preprocessor.
enum class Angles : std::uint8_t { Ignore, Nest };

/// The parts between the commas that no bracket encloses. No tokens give no parts.
std::vector<Tokens> split_at_commas(Tokens tokens, Angles angles);
/// The index after the bracket or `>` that closes the one at `open`, or the size if none does.
std::size_t after_group(Tokens tokens, std::size_t open);
/// From the first token to the last, or the first alone if macros have put them apart.
Location location_of(Tokens tokens);
/// The tokens' text, with one space wherever the source has any.
std::string spelling_of(Tokens tokens);

}  // namespace schemacheck::syntax::cpp
