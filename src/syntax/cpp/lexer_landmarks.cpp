// The part of the lexer that passes over code without making its tokens.
#include <algorithm>

#include "support/ascii.hpp"
#include "support/byte_runs.hpp"
#include "support/search.hpp"
#include "syntax/cpp/lexer.hpp"

namespace schemacheck::syntax::cpp {

bool is_template(std::string_view text) {
  for (std::size_t at = support::search(text, "{%"); at != std::string_view::npos;
       at = support::search(text, "{%", at + 2)) {
    if (text.substr(at + 2).starts_with('-') || text.substr(at + 2).starts_with(' ')) return true;
  }
  return false;
}

Token Lexer::next_landmark(bool wants_braces) {
  while (true) {
    const std::size_t start = position_;
    position_ = wants_braces || is_template_
                    ? support::find_any<'"', '\'', '/', '#', '{', '}'>(text_, position_)
                    : support::find_any<'"', '\'', '/', '#'>(text_, position_);
    if (position_ >= text_.size()) return read(position_);
    const char c = text_[position_];
    if (c == '"' || c == '\'') {
      skip_literal(start);
    } else if (c == '#' && is_first_in_line(position_)) {
      return read(position_);
    } else if (!skip_comment()) {
      const Token token = read(position_);
      if (token.text.starts_with("{%") || (wants_braces && token.nesting() != 0)) return token;
    }
  }
}

void Lexer::skip_line() {
  while (true) {
    const std::size_t start = position_;
    position_ = support::find_any<'\n', '\r', '\\', '/', '"', '\''>(text_, position_);
    if (position_ >= text_.size() || is_line_break(text_[position_])) return;
    if (text_[position_] == '"' || text_[position_] == '\'') {
      skip_literal(start);
    } else if (!skip_comment()) {
      position_ += std::max<std::size_t>(splice_length(text_.substr(position_)), 1);
    }
  }
}

bool Lexer::skip_to_partner() {
  constexpr std::size_t farthest = 8192;
  const std::size_t start = position_;
  const std::string_view near = text_.substr(0, start + farthest);
  const char open = text_[start - 1];
  const char close = open == '(' ? ')' : '>';
  for (int depth = 1; !is_template_;) {
    position_ =
        open == '('
            ? support::find_any<'(', ')', '/', '"', '\'', '#', ';', '{', '}'>(near, position_)
            : support::find_any<'<', '>', '(', '/', '"', '\'', '#', ';', '{'>(near, position_);
    const char c = position_ < near.size() ? near[position_] : ';';
    if (c != open && c != close && c != '/') break;
    depth += int{c == open} - int{c == close};
    if (depth == 0) return true;
    if (!skip_comment()) ++position_;
  }
  position_ = start;
  return false;
}

bool Lexer::is_first_in_line(std::size_t offset) const {
  std::string_view before = text_.substr(0, offset);
  // Only a byte order mark or an odd space can stand there and not be ASCII.
  while (!before.empty() && ((support::is_blank(before.back()) && before.back() != '\r') ||
                             !support::is_ascii(before.back()))) {
    before.remove_suffix(1);
  }
  return before.empty() || is_line_break(before.back()) || before.ends_with("*/");
}

}  // namespace schemacheck::syntax::cpp
