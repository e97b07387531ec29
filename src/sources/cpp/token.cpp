#include "sources/cpp/token.hpp"

#include "support/ascii.hpp"

namespace schemacheck::sources::cpp {

int Token::nesting() const {
  if (kind != TokenKind::Punctuator) return 0;
  const char c = text.front();
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

bool Token::looks_like_macro() const {
  return is_word() && std::none_of(text.begin(), text.end(), support::is_lower) &&
         std::count_if(text.begin(), text.end(), support::is_upper) >= 2;
}

std::vector<Tokens> split_at_commas(Tokens tokens, Angles angles) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  int depth = 0;
  int angle_depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += tokens[i].nesting();
    if (depth != 0) continue;
    if (angles == Angles::Nest && tokens[i].is("<")) ++angle_depth;
    if (angle_depth > 0 && tokens[i].is(">")) --angle_depth;
    if (angle_depth == 0 && tokens[i].is(",")) {
      parts.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
  }
  if (!tokens.empty()) parts.push_back(tokens.subspan(start));
  return parts;
}

std::size_t after_group(Tokens tokens, std::size_t open) {
  const bool is_angle = tokens[open].is("<");
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += is_angle ? int{tokens[i].is("<")} - int{tokens[i].is(">")} : tokens[i].nesting();
    if (depth <= 0) return i + 1;
  }
  return tokens.size();
}

Span span_of(Tokens tokens) {
  if (tokens.empty()) return {};
  const Token& first = tokens.front();
  const Token& last = tokens.back();
  const bool is_in_order = first.is_in_macro == last.is_in_macro && first.span.end <= last.span.end;
  return is_in_order ? Span{first.span.begin, last.span.end} : first.span;
}

std::string spelling_of(Tokens tokens) {
  std::string spelling;
  for (const Token& token : tokens) {
    if (token.follows_space && !spelling.empty()) spelling += ' ';
    spelling += token.text;
  }
  return spelling;
}

}  // namespace schemacheck::sources::cpp
