#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {
namespace {

/// The end of the escape that starts at `at`. A brace after a backslash is still a brace.
std::size_t end_of_escape(std::string_view text, std::size_t at, Quotes quotes) {
  const std::string_view rest = text.substr(at + 1);
  if (rest.empty() || rest.front() == '{' || rest.front() == '}') return at + 1;
  if (rest.starts_with("N{") && !quotes.has(Quotes::Raw)) {
    const std::size_t end = rest.find_first_of("}\"'\r\n");
    return end == std::string_view::npos ? text.size() : at + 1 + end + (rest[end] == '}' ? 1 : 0);
  }
  return at + (rest.starts_with("\r\n") ? 3 : 2);
}

/// Where the characters from `at` on meet a field, a closing brace or the end of the literal.
std::uint32_t end_of_text(std::string_view text, std::size_t at, Quotes quotes, bool is_format) {
  while (at < text.size() && !quotes.closes_at(text, at)) {
    const char c = text[at];
    if (c == '{' || c == '}') {
      if (is_format || at + 1 == text.size() || text[at + 1] != c) break;
      at += 2;
    } else if (is_line_break(c) && !quotes.has(Quotes::Triple) && !is_format) {
      break;
    } else {
      at = c == '\\' ? end_of_escape(text, at, quotes) : at + 1;
    }
  }
  return static_cast<std::uint32_t>(at);
}

}  // namespace

/// Adjacent literals.
void Parser::strings() {
  const Start from = start();
  Quotes all;
  while (at(Token::String) || at(Token::FormatStart)) {
    const Quotes quotes = lexer_.quotes();
    all.bits |= quotes.bits;
    if (at(Token::String)) {
      const Span content{lexer_.content_begin(), lexer_.span().end - quotes.width()};
      leaf(Kind::Text);
      stack_.back().span = content;
      stack_.back().detail = quotes.bits;
      continue;
    }
    const std::uint32_t brackets = lexer_.brackets();
    const std::uint32_t end = formatted(quotes, lexer_.span().end, false);
    if (failure_ || end == text_.size() || !quotes.closes_at(text_, end)) {
      fail_at(end);
    } else {
      lexer_.resume(end + quotes.width(), brackets);
    }
  }
  finish(from, all.has(Quotes::Template) ? Kind::Template
               : all.has(Quotes::Bytes)  ? Kind::Bytes
                                         : Kind::String);
}

/// Leaves the texts and fields of an f-string, or of the format of a field, and gives their end.
std::uint32_t Parser::formatted(Quotes quotes, std::uint32_t from, bool is_format) {
  const Nested nested(*this);
  for (bool is_first = true; !failure_; is_first = false) {
    const std::uint32_t end = end_of_text(text_, from, quotes, is_format);
    const bool has_field = end < text_.size() && text_[end] == '{';
    if (end > from || (is_first && !has_field)) push(Kind::Text, {from, end}, quotes.bits);
    stop_if_full();
    if (!has_field || failure_) return end;
    from = field(quotes, end);
  }
  return from;
}

/// From its `{`; gives the offset after its `}`.
std::uint32_t Parser::field(Quotes quotes, std::uint32_t from) {
  const Start whole{start().child, from};
  lexer_.resume(from + 1, 1);
  value();
  char conversion = take(Token::Equals) ? '=' : '\0';
  if (take(Token::Bang)) {
    if (conversion == '\0' && at(Token::Name)) conversion = lexer_.word().front();
    expect(Token::Name);
  }
  std::uint32_t end = lexer_.span().begin;
  if (at(Token::Colon) || at(Token::Walrus)) {
    const Start format{start().child, end + 1};
    end = formatted(quotes, format.offset, true);
    finish(format, Kind::String);
    stack_.back().span = {format.offset, end};
  } else {
    absent();
  }
  if (failure_ || end == text_.size() || text_[end] != '}') {
    fail_at(end);
    return end;
  }
  finish(whole, Kind::Field, static_cast<std::uint8_t>(conversion));
  stack_.back().span = {from, end + 1};
  return end + 1;
}

}  // namespace schemacheck::syntax::python
