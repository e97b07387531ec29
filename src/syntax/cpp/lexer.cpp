#include "syntax/cpp/lexer.hpp"

#include <algorithm>
#include <string>

#include "support/ascii.hpp"
#include "support/byte_runs.hpp"
#include "support/search.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr auto word_bytes = support::byte_table(
    [](char c) { return support::is_word_part(c) || c == '$' || !support::is_ascii(c); });
constexpr bool continues_word(char c) { return word_bytes[static_cast<unsigned char>(c)]; }

/// The length of the no-break space or its like at the start of `text`, or 0. Clang reads these as
/// blanks.
std::size_t odd_space_length(std::string_view text) {
  if (text.starts_with("\xC2\xA0")) return 2;
  const std::string_view three = text.substr(0, 3);
  const bool is_typographic =
      three.size() == 3 && three >= "\xE2\x80\x80" && three <= "\xE2\x80\x8A";
  return is_typographic || three == "\xE2\x80\xAF" || three == "\xE3\x80\x80" ? 3 : 0;
}

std::size_t end_of_ascii_word(std::string_view text, std::size_t from) {
  return support::end_of_long_run(text, from, [](auto c) {
    return (((c | 0x20) >= 'a') & ((c | 0x20) <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_');
  });
}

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

Lexer::Lexer(const Source& source, std::size_t start)
    : text_(source.text),
      position_(start == 0 && text_.starts_with(byte_order_mark) ? byte_order_mark.size() : start),
      file_(source.file),
      is_template_(source.is_template) {}

[[gnu::flatten]] void Lexer::read_next(Token& token) {
  constexpr static auto stands_alone = support::byte_table(
      [](char c) { return std::string_view("()[]},;").find(c) != std::string_view::npos; });
  constexpr static auto ends_word =
      support::byte_table([](char c) { return !continues_word(c) && c != '"' && c != '{'; });
  const std::size_t previous_end = position_;
  std::size_t begin = position_;
  if (at(begin) == '\n') begin = support::end_of_spaces(text_, begin + 1);
  if (at(begin) == ' ') ++begin;
  // Most tokens are a bracket, a separator or a plain word.
  const char first = at(begin);
  if (stands_alone[static_cast<unsigned char>(first)]) {
    position_ = begin + 1;
    return finish(token, begin, TokenKind::Punctuator, previous_end);
  }
  if (support::is_word_part(first) && !support::is_digit(first)) {
    position_ = end_of_ascii_word(text_, begin);
    if (ends_word[static_cast<unsigned char>(at(position_))])
      return finish(token, begin, TokenKind::Word, previous_end);
  }
  position_ = begin;
  read_any_kind(token, previous_end);
}

[[gnu::flatten]] void Lexer::read_any_kind(Token& token, std::size_t previous_end) {
  skip_space(false);
  read_here(token, previous_end);
}

Token Lexer::next_in_line() {
  const std::size_t previous_end = position_;
  skip_space(true);
  return is_line_break(at(position_)) ? Token{} : read(previous_end);
}

Token Lexer::read(std::size_t previous_end) {
  Token token;
  read_here(token, previous_end);
  return token;
}

void Lexer::read_here(Token& token, std::size_t previous_end) {
  const std::size_t begin = position_ = std::min(position_, text_.size());
  finish(token, begin, begin < text_.size() ? scan() : TokenKind::End, previous_end);
}

void Lexer::finish(Token& token, std::size_t begin, TokenKind kind,
                   std::size_t previous_end) const {
  token.text = std::string_view(text_.data() + begin, position_ - begin);
  token.span = span_between(begin, position_);
  token.file = file_;
  token.kind = kind;
  token.follows_space = begin != previous_end;
}

std::size_t Lexer::after(std::string_view closer, std::size_t from) const {
  const std::size_t found = support::search(text_, closer, from);
  return found == std::string_view::npos ? text_.size() : found + closer.size();
}

std::size_t Lexer::end_of_line_comment() const {
  std::size_t end = support::find_any<'\n', '\r', '\\'>(text_, position_);
  while (at(end) == '\\') {
    end += std::max<std::size_t>(splice_length(text_.substr(end)), 1);
    end = support::find_any<'\n', '\r', '\\'>(text_, end);
  }
  return end;
}

bool Lexer::is_at_template_value() const {
  return is_template_ && at(position_) == '{' && at(position_ + 1) == '{';
}

void Lexer::skip_space(bool stays_in_line) {
  while (position_ < text_.size()) {
    const char c = text_[position_];
    if (c == ' ') {
      position_ = support::end_of_spaces(text_, position_);
    } else if (c == '\n' || support::is_blank(c)) {
      if (stays_in_line && is_line_break(c)) return;
      ++position_;
    } else if (c == '\\' && splice_length(text_.substr(position_)) > 0) {
      position_ += splice_length(text_.substr(position_));
    } else if (!support::is_ascii(c) && odd_space_length(text_.substr(position_)) > 0) {
      position_ += odd_space_length(text_.substr(position_));
    } else if ((c != '/' && c != '{') || !skip_comment()) {
      return;
    }
  }
}

bool Lexer::skip_comment() {
  const std::size_t begin = position_;
  const char first = text_[begin];
  const char second = at(begin + 1);
  if (first == '/' && second == '/') position_ = end_of_line_comment();
  if (first == '/' && second == '*') position_ = after("*/", begin + 2);
  if (first == '{' && second == '#' && is_template_) position_ = after("#}", begin + 2);
  const Span comment = span_between(begin, position_);
  if (comments_ != nullptr && comment.in(text_).find("schemacheck:") != std::string_view::npos) {
    comments_->push_back(comment);
  }
  return position_ != begin;
}

/// The quote may belong to a number, or have a prefix, that starts no sooner than `earliest`.
void Lexer::skip_literal(std::size_t earliest) {
  const std::size_t quote = position_;
  while (position_ > earliest && continues_word(text_[position_ - 1])) --position_;
  while (position_ <= quote) scan();
}

TokenKind Lexer::scan() {
  const char c = text_[position_];
  if (support::is_digit(c) || (c == '.' && support::is_digit(at(position_ + 1)))) {
    return scan_number();
  }
  if (continues_word(c)) return scan_word();
  if (c == '"' || c == '\'') return scan_quoted();
  if (is_at_template_value()) return scan_template_word();
  if (is_template_ && c == '{' && at(position_ + 1) == '%') {
    position_ = after("%}", position_ + 2);
    return TokenKind::Template;
  }
  return scan_punctuator();
}

TokenKind Lexer::scan_word() {
  const std::size_t begin = position_;
  position_ = end_of_ascii_word(text_, position_ + 1);
  while (continues_word(at(position_)) && odd_space_length(text_.substr(position_)) == 0)
    ++position_;
  if (is_at_template_value()) return scan_template_word();
  if (at(position_) != '"') return TokenKind::Word;
  std::string_view prefix = text_.substr(begin, position_ - begin);
  const bool is_raw = prefix.ends_with('R');
  if (is_raw) prefix.remove_suffix(1);
  const bool is_wide = prefix == "L" || prefix == "u" || prefix == "U";
  if (!prefix.empty() && prefix != "u8" && !is_wide) return TokenKind::Word;
  const TokenKind kind = is_raw ? scan_raw_string() : scan_quoted();
  return is_wide ? TokenKind::Opaque : kind;
}

TokenKind Lexer::scan_template_word() {
  while (is_at_template_value()) {
    position_ = support::end_of_run(text_, after("}}", position_ + 2), word_bytes);
  }
  return TokenKind::Template;
}

TokenKind Lexer::scan_number() {
  const auto continues = [&](char c) {
    const bool is_sign = (c == '+' || c == '-') && support::to_lower(at(position_ - 1)) == 'e';
    return continues_word(c) || c == '.' || is_sign ||
           (c == '\'' && support::is_word_part(at(position_ + 1)));
  };
  ++position_;
  while (continues(at(position_))) ++position_;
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

TokenKind Lexer::scan_punctuator() {
  constexpr static auto doubles = support::byte_table(
      [](char c) { return std::string_view(":#+-&|").find(c) != std::string_view::npos; });
  constexpr static auto takes_equals = support::byte_table(
      [](char c) { return std::string_view("=!<>+-*/%&|^").find(c) != std::string_view::npos; });
  const char first = text_[position_++];
  const char second = at(position_);
  const auto byte = static_cast<unsigned char>(first);
  if ((second == first && doubles[byte]) || (second == '=' && takes_equals[byte]) ||
      (second == '>' && first == '-')) {
    ++position_;
  } else if (second == first && (first == '.' || first == '<' || first == '>') &&
             at(position_ + 1) == (first == '.' ? '.' : '=')) {
    position_ += 2;
  }
  return TokenKind::Punctuator;
}

}  // namespace schemacheck::syntax::cpp
