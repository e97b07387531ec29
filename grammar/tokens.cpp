#include "grammar/tokens.hpp"

#include <algorithm>

#include "grammar/scan.hpp"
#include "support/utf8.hpp"

namespace schemacheck::grammar {

Token next_token(std::string_view text, std::uint32_t offset) {
  const char* const last = text.data() + text.size();
  const char* at = text.data() + offset;
  if (*at == ' ') ++at;
  if (may_start_blank(*at)) at = blanks_end(at, last);
  const auto token = [&](TokenKind kind, const char* end) {
    const auto begin = static_cast<std::uint32_t>(at - text.data());
    const auto size = static_cast<std::uint32_t>(end - at);
    return Token{kind, {begin, begin + size}, {at, size}};
  };
  if (support::is_word_start(*at)) return token(TokenKind::Word, word_end(at));
  if (at == last) return {TokenKind::End, {offset, offset}, {}};
  if (starts_number(at)) return token(TokenKind::Number, number_end(at));
  if (*at == '"' || *at == '\'') {
    if (const char* end = string_end(at, last)) return token(TokenKind::String, end);
    const char* end = quote_length(at) == 3 ? last : std::find(at, last, '\n');
    while (support::is_blank(end[-1]) || end[-1] == '\n') --end;
    return token(TokenKind::OpenString, end);
  }
  if (at[0] == '-' && at[1] == '>') return token(TokenKind::Arrow, at + 2);
  if (at[0] == '.' && at[1] == '.' && at[2] == '.') return token(TokenKind::Dots, at + 3);
  return token(TokenKind::Mark, at + support::decode_utf8({at, last}).length);
}

Tokens::Tokens(std::string_view text) : text_(text) {
  tokens_.reserve(std::min<std::size_t>(text.size() / 3, 1024) + 4);
  tokens_.push_back(next_token(text, 0));
  while (!tokens_.back().is(TokenKind::End)) {
    tokens_.push_back(next_token(text, tokens_.back().span.end));
  }
}

std::size_t Tokens::index_at(std::uint32_t offset) const {
  const auto is_before = [&](const Token& token) { return token.span.begin < offset; };
  return std::partition_point(tokens_.begin(), tokens_.end() - 1, is_before) - tokens_.begin();
}

}  // namespace schemacheck::grammar
