#include "sources/cpp/lexer.hpp"

#include "support/ascii.hpp"
#include "support/byte_runs.hpp"

namespace schemacheck::sources::cpp {
namespace {

constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }

constexpr auto word_bytes = support::byte_table(
    [](char c) { return support::is_word_part(c) || c == '$' || !support::is_ascii(c); });
constexpr bool continues_word(char c) { return word_bytes[static_cast<unsigned char>(c)]; }

constexpr auto skimmed_bytes = support::byte_table(
    [](char c) { return std::string_view("{}\"'/#\\").find(c) == std::string_view::npos; });
constexpr auto comment_bytes =
    support::byte_table([](char c) { return !is_line_break(c) && c != '\\'; });

Span span_between(std::size_t begin, std::size_t end) {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
}

}  // namespace

std::size_t splice_length(std::string_view text) {
  if (!text.starts_with('\\')) return 0;
  const std::size_t end = text.find_first_not_of(" \t", 1);
  if (end == std::string_view::npos || !is_line_break(text[end])) return 0;
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

[[gnu::flatten]] void Lexer::read(Token& token) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  const bool is_first = position_ == 0;
  if (is_first && text_.starts_with(byte_order_mark)) position_ = byte_order_mark.size();
  const std::size_t previous_end = position_;
  token.starts_line = skip_space() || is_first;
  token.follows_space = position_ != previous_end;
  const std::size_t begin = position_;
  if (begin < text_.size()) token.kind = scan();
  token.text = text_.substr(begin, position_ - begin);
  token.span = span_between(begin, position_);
}

void Lexer::skim(std::size_t limit) {
  limit = std::min(limit, text_.size());
  if (position_ >= limit || position_ < skimmed_to_) return;
  std::size_t stop = support::end_of_run(text_.substr(0, limit), position_, skimmed_bytes);
  skimmed_to_ = stop;
  if (stop == limit) return;
  // A quote needs its prefix or digits, and a `#` the line break before it.
  while (stop > position_ && (continues_word(text_[stop - 1]) || text_[stop - 1] == '.')) --stop;
  while (stop > position_ && (text_[stop - 1] == '\n' || support::is_blank(text_[stop - 1])))
    --stop;
  position_ = stop;
}

std::size_t Lexer::after(std::string_view closer, std::size_t from) const {
  const std::size_t found = text_.find(closer, from);
  return found == std::string_view::npos ? text_.size() : found + closer.size();
}

std::size_t Lexer::end_of_line_comment() const {
  std::size_t end = support::end_of_run(text_, position_, comment_bytes);
  while (at(end) == '\\') {
    end += std::max<std::size_t>(splice_length(text_.substr(end)), 1);
    end = support::end_of_run(text_, end, comment_bytes);
  }
  return end;
}

/// Returns whether a logical line ended.
bool Lexer::skip_space() {
  bool has_line_break = false;
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == ' ') {
      position_ = support::end_of_spaces(text_, position_);
    } else if (c == '\n' || support::is_blank(c)) {
      has_line_break = has_line_break || is_line_break(c);
      ++position_;
    } else if (c == '/' && at(position_ + 1) == '/') {
      skip_comment(end_of_line_comment());
    } else if (c == '/' && at(position_ + 1) == '*') {
      skip_comment(after("*/", position_ + 2));
    } else if (c == '{' && is_template_ && at(position_ + 1) == '#' &&
               !support::is_word_start(at(position_ + 2))) {
      skip_comment(after("#}", position_ + 2));
    } else if (c == '\\' && splice_length(text_.substr(position_)) > 0) {
      position_ += splice_length(text_.substr(position_));
    } else {
      break;
    }
  }
  return has_line_break;
}

void Lexer::skip_comment(std::size_t end) {
  const Span comment = span_between(position_, end);
  if (comment.in(text_).find("schemacheck:") != std::string_view::npos) {
    directive_comments_.push_back(comment);
  }
  position_ = end;
}

TokenKind Lexer::scan() {
  const char c = text_[position_];
  if (support::is_digit(c)) return scan_number();
  if (continues_word(c)) return scan_word();
  if (c == '"' || c == '\'') return scan_quoted();
  if (c == '{' && at(position_ + 1) == '%') {
    is_template_ = true;
    position_ = after("%}", position_ + 2);
    return TokenKind::Template;
  }
  return scan_punctuator();
}

TokenKind Lexer::scan_word() {
  const std::size_t begin = position_;
  position_ = support::end_of_run(text_, position_, word_bytes);
  if (at(position_) != '"') return TokenKind::Word;
  std::string_view prefix = text_.substr(begin, position_ - begin);
  const bool is_raw = prefix.ends_with('R');
  if (is_raw) prefix.remove_suffix(1);
  const bool is_wide = prefix == "L" || prefix == "u" || prefix == "U";
  if (!prefix.empty() && prefix != "u8" && !is_wide) return TokenKind::Word;
  const TokenKind kind = is_raw ? scan_raw_string() : scan_quoted();
  return is_wide ? TokenKind::Opaque : kind;
}

TokenKind Lexer::scan_number() {
  while (continues_word(at(position_)) || at(position_) == '.' ||
         (at(position_) == '\'' && support::is_word_part(at(position_ + 1)))) {
    ++position_;
  }
  return TokenKind::Number;
}

TokenKind Lexer::scan_quoted() {
  const char quote = text_[position_++];
  while (position_ < text_.size() && !is_line_break(text_[position_])) {
    const char c = text_[position_];
    position_ += c == '\\' ? std::max<std::size_t>(splice_length(text_.substr(position_)), 2) : 1;
    if (c == quote) return quote == '"' ? TokenKind::String : TokenKind::Opaque;
  }
  position_ = std::min(position_, text_.size());
  return TokenKind::Opaque;
}

TokenKind Lexer::scan_raw_string() {
  constexpr std::size_t longest_delimiter = 16;
  const std::string_view start = text_.substr(position_ + 1, longest_delimiter + 1);
  const std::size_t open = start.find_first_of("() \\\t\r\n");
  if (open == std::string_view::npos || start[open] != '(') {
    scan_quoted();
    return TokenKind::Opaque;
  }
  const std::string closer = ')' + std::string(start.substr(0, open)) + '"';
  const std::size_t found = text_.find(closer, position_ + open + 2);
  position_ = found == std::string_view::npos ? text_.size() : found + closer.size();
  return found == std::string_view::npos ? TokenKind::Opaque : TokenKind::String;
}

/// `<<` and `>>` stay apart, as they may close two templates.
TokenKind Lexer::scan_punctuator() {
  const char first = text_[position_++];
  const char second = at(position_);
  const auto first_is_in = [&](std::string_view set) {
    return set.find(first) != std::string_view::npos;
  };
  if ((second == first && first_is_in(":#+-")) || (second == '=' && first_is_in("=!<>+-*/%&|^")) ||
      (second == '>' && first == '-')) {
    ++position_;
  } else if (first == '.' && second == '.' && at(position_ + 1) == '.') {
    position_ += 2;
  }
  return TokenKind::Punctuator;
}

}  // namespace schemacheck::sources::cpp
