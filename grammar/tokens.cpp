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
    const char* end = quote_length(at) == 3 ? last : open_string_end(at, last);
    while (support::is_blank(end[-1]) || end[-1] == '\n') --end;
    return token(TokenKind::OpenString, end);
  }
  if (at[0] == '-' && at[1] == '>') return token(TokenKind::Arrow, at + 2);
  if (at[0] == '.' && at[1] == '.' && at[2] == '.') return token(TokenKind::Dots, at + 3);
  return token(TokenKind::Mark, at + support::decode_utf8({at, last}).length);
}

void Tokens::start_before(std::string_view text, std::uint32_t offset) {
  std::uint32_t end = offset;
  while (end > 0 && text[end - 1] == ' ') --end;
  const std::string_view before = text.substr(0, end);
  if (before.ends_with("->")) offset = end - 2;
  if (before.ends_with(',') || before.ends_with('(')) offset = end - 1;
  text_ = text;
  scanned_ = offset;
  entries_.clear();
}

[[gnu::flatten]] bool Tokens::extend() const {
  const Token token = next_token(text_, scanned_);
  if (token.is(TokenKind::End)) return false;
  entries_.emplace_back(token.span, token.kind);
  scanned_ = token.span.end;
  return true;
}

Tokens::Entry Tokens::find(std::size_t index) const {
  const bool is_before_the_first = index > text_.size();
  while (!is_before_the_first && extend()) {
    if (index < entries_.size()) return entries_.back();
  }
  return {{scanned_, scanned_}, TokenKind::End};
}

std::size_t Tokens::index_at(std::uint32_t offset) const {
  while (scanned_ < offset && extend()) {
  }
  // The token asked for is nearly always among the last few found.
  std::size_t index = entries_.size();
  for (const std::size_t nearest = index - std::min<std::size_t>(index, 8); index > nearest;
       --index) {
    if (entries_[index - 1].span.begin < offset) return index;
  }
  const auto is_before = [&](const Entry& entry) { return entry.span.begin < offset; };
  return std::partition_point(entries_.data(), entries_.data() + index, is_before) -
         entries_.data();
}

}  // namespace schemacheck::grammar
