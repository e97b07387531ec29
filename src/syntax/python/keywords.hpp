#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "support/word_map.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::syntax::python {

/// In the order of `Token`, from `False` on.
inline constexpr std::array<std::string_view, 35> keywords{
    "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
    "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
    "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
    "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};

constexpr std::uint8_t keyword_hash(std::string_view word) {
  return static_cast<std::uint8_t>(word.front() * 7 + word.back() * 29 + word.size() * 3);
}

/// By hash, or in the next free place: a position in `keywords` plus one.
inline constexpr auto keyword_table = [] {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t index = 0; index < keywords.size(); ++index) {
    std::uint8_t place = keyword_hash(keywords[index]);
    while (table[place] != 0) ++place;
    table[place] = static_cast<std::uint8_t>(index + 1);
  }
  return table;
}();

inline Token keyword_or_name(std::string_view word) {
  for (std::uint8_t place = keyword_hash(word); keyword_table[place] != 0; ++place) {
    const int index = keyword_table[place] - 1;
    if (support::is_same_word(word, keywords[index]))
      return static_cast<Token>(static_cast<int>(Token::False) + index);
  }
  return Token::Name;
}

static_assert(static_cast<std::size_t>(Token::Yield) + 1 ==
              static_cast<std::size_t>(Token::False) + keywords.size());

}  // namespace schemacheck::syntax::python
