#include "syntax/cpp/token.hpp"

#include <algorithm>

#include "support/ascii.hpp"

namespace schemacheck::syntax::cpp {

bool Token::looks_like_macro() const {
  return is_word() && std::ranges::none_of(text, support::is_lower) &&
         std::ranges::count_if(text, support::is_upper) >= 2;
}

std::vector<Tokens> split_at_commas(Tokens tokens, Angles angles) {
  std::vector<Tokens> parts;
  std::size_t start = 0;
  int depth = 0;
  int angle_depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    depth += tokens[i].nesting();
    if (depth != 0) continue;
    const bool follows_name = i > 0 && tokens[i - 1].is_word();
    const bool is_shift = i + 1 < tokens.size() && tokens[i + 1].is("<");
    if (angles == Angles::Nest && tokens[i].is("<") && follows_name && !is_shift) ++angle_depth;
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
  int angle_depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += tokens[i].nesting();
    if (is_angle && depth == 0) {
      const bool opens = tokens[i].is("<") && (i == open || tokens[i - 1].is_word());
      angle_depth += int{opens} - int{tokens[i].is(">")};
    }
    if (depth <= 0 && angle_depth == 0) return i + 1;
  }
  return tokens.size();
}

Location location_of(Tokens tokens) {
  if (tokens.empty()) return {};
  const Token& first = tokens.front();
  const Token& last = tokens.back();
  const bool is_in_order = first.file == last.file && first.is_in_macro == last.is_in_macro &&
                           first.span.end <= last.span.end;
  return {first.file, is_in_order ? Span{first.span.begin, last.span.end} : first.span};
}

std::string spelling_of(Tokens tokens) {
  std::string spelling;
  for (const Token& token : tokens) {
    if (token.follows_space && !spelling.empty()) spelling += ' ';
    spelling += token.text;
  }
  return spelling;
}

}  // namespace schemacheck::syntax::cpp
