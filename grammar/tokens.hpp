#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <boost/container/small_vector.hpp>

#include <schemacheck/diagnostic.hpp>

#include "grammar/words.hpp"

/// Tokens as data, for the formatter and for advice on errors. The grammar itself reads characters.
namespace schemacheck::grammar {

enum class TokenKind : std::uint8_t { Word, Number, String, OpenString, Arrow, Dots, Mark, End };

struct Token {
  TokenKind kind = TokenKind::End;
  Span span;
  std::string_view text;

  [[nodiscard]] bool is(char mark) const { return kind == TokenKind::Mark && text[0] == mark; }
  [[nodiscard, gnu::always_inline]] bool is(std::string_view word) const {
    return text.size() == word.size() && std::memcmp(text.data(), word.data(), word.size()) == 0;
  }
  [[nodiscard]] bool is(TokenKind wanted) const { return kind == wanted; }
  [[nodiscard, gnu::always_inline]] bool is_any(std::string_view marks) const {
    if (kind != TokenKind::Mark) return false;
    bool is_found = false;
    for (const char mark : marks) is_found |= mark == text[0];
    return is_found;
  }
  [[nodiscard]] const Word& word() const {
    return kind == TokenKind::Word ? find_word(text.data(), text.size()) : unknown_word;
  }
  [[nodiscard]] bool is_identifier() const { return is(TokenKind::Word) && !word().is_reserved; }
};

/// The first token at or after `offset` in padded text. `End` is empty and lies at `offset`.
Token next_token(std::string_view text, std::uint32_t offset);

/// The tokens of a padded text from some place on, found as far as they are asked for. Any index
/// past the last gives the `End` token, and so does -1.
class Tokens {
 public:
  /// Starts at the punctuation before `offset` if there is some, and otherwise at `offset`.
  void start_before(std::string_view text, std::uint32_t offset);

  [[nodiscard, gnu::always_inline]] Token operator[](std::size_t index) const {
    const Entry entry = index < entries_.size() ? entries_.data()[index] : find(index);
    return {entry.kind, entry.span, {text_.data() + entry.span.begin, entry.span.size()}};
  }
  /// The first token that starts at or after `offset`.
  [[nodiscard]] std::size_t index_at(std::uint32_t offset) const;
  /// Whether nothing separates a token from the one before it.
  [[nodiscard]] bool touches_previous(std::size_t index) const {
    return index > 0 && (*this)[index - 1].span.end == (*this)[index].span.begin;
  }
  /// These two cover the tokens from `first` up to, but not including, `end`.
  [[nodiscard]] Span span(std::size_t first, std::size_t end) const {
    return {(*this)[first].span.begin, (*this)[end - 1].span.end};
  }
  [[nodiscard]] std::string_view text(std::size_t first, std::size_t end) const {
    return span(first, end).in(text_);
  }
  /// The empty span right after the token before `index`: where missing text belongs.
  [[nodiscard]] Span gap_before(std::size_t index) const {
    const std::uint32_t offset = index == 0 ? (*this)[0].span.begin : (*this)[index - 1].span.end;
    return {offset, offset};
  }

 private:
  struct Entry {
    Entry(Span token_span, TokenKind token_kind) : span(token_span), kind(token_kind) {}
    Span span;
    TokenKind kind;
  };

  Entry find(std::size_t index) const;
  /// Finds one more token; false at the end of the text.
  bool extend() const;

  std::string_view text_;
  mutable std::uint32_t scanned_ = 0;
  mutable boost::container::small_vector<Entry, 64> entries_;
};

}  // namespace schemacheck::grammar
