#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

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
  [[nodiscard]] bool is(std::string_view word) const { return text == word; }
  [[nodiscard]] bool is(TokenKind wanted) const { return kind == wanted; }
  [[nodiscard]] bool is_any(std::string_view marks) const {
    return kind == TokenKind::Mark && marks.find(text[0]) != std::string_view::npos;
  }
  [[nodiscard]] const Word& word() const {
    return kind == TokenKind::Word ? find_word(text.data(), text.size()) : unknown_word;
  }
  [[nodiscard]] bool is_identifier() const { return is(TokenKind::Word) && !word().is_reserved; }
};

/// The first token at or after `offset` in padded text. `End` is empty and lies at `offset`.
Token next_token(std::string_view text, std::uint32_t offset);

/// All the tokens of a padded text. Any index past the last, -1 included, gives the `End` token.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  [[nodiscard]] const Token& operator[](std::size_t index) const {
    return index < tokens_.size() ? tokens_[index] : tokens_.back();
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
    const std::uint32_t offset = index == 0 ? tokens_[0].span.begin : (*this)[index - 1].span.end;
    return {offset, offset};
  }

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
};

}  // namespace schemacheck::grammar
