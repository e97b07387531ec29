#include "syntax/python/lexer.hpp"

#include <optional>

#include "syntax/python/keywords.hpp"

namespace schemacheck::syntax::python {
namespace {

constexpr auto name_bytes = support::byte_table(is_name_part);
constexpr auto digit_bytes =
    support::byte_table([](char c) { return support::is_digit(c) || c == '_'; });
constexpr auto hex_bytes =
    support::byte_table([](char c) { return support::is_hex_digit(c) || c == '_'; });
constexpr auto is_in_line = [](auto c) { return (c != '\n') & (c != '\r'); };
constexpr auto is_plain_in_string = [](auto c) {
  return is_in_line(c) & (c != '"') & (c != '\'') & (c != '\\');
};

std::optional<Quotes> string_prefix(std::string_view word) {
  if (word.size() > 2) return std::nullopt;
  Quotes quotes;
  for (const char c : word) {
    switch (support::to_lower(c)) {
      case 'u': break;
      case 'r': quotes.bits |= Quotes::Raw; break;
      case 'b': quotes.bits |= Quotes::Bytes; break;
      case 'f': quotes.bits |= Quotes::Format; break;
      case 't': quotes.bits |= Quotes::Format | Quotes::Template; break;
      default: return std::nullopt;
    }
  }
  return quotes;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::uint32_t from, std::vector<Span>* directives)
    : text_(text), directives_(directives), at_(from), begin_(from), previous_end_(from) {
  if (from == 0 && text.starts_with("\xEF\xBB\xBF")) at_ = 3;
  skip_to_next_line();
}

void Lexer::advance() {
  if (token_ != Token::Newline && token_ != Token::End) previous_end_ = at_;
  for (;;) {
    begin_ = at_ = static_cast<std::uint32_t>(support::end_of_spaces(text_, at_));
    if (at_ >= text_.size()) {
      token_ = Token::End;
      return;
    }
    const char c = text_[at_];
    if (name_bytes[static_cast<unsigned char>(c)]) {
      token_ = support::is_digit(c) ? read_number() : read_word();
    } else if (c == '#') {
      skip_comment();
      continue;
    } else if (is_line_break(c) && brackets_ == 0) {
      skip_to_next_line();
      token_ = Token::Newline;
    } else {
      ++at_;
      if (is_line_break(c) || c == '\t' || c == '\f' || (c == '\\' && skip_line_break())) continue;
      token_ = read_symbol(c);
    }
    return;
  }
}

void Lexer::resume(std::uint32_t offset, std::uint32_t brackets) {
  at_ = offset;
  brackets_ = brackets;
  token_ = Token::Invalid;
  advance();
}

void Lexer::skim() {
  if (token_ == Token::FormatStart) read_string_end();
  brackets_ = 0;
  advance();
}

bool Lexer::take(char c) {
  if (peek() != c) return false;
  ++at_;
  return true;
}

void Lexer::skip(const support::ByteTable& bytes) {
  at_ = static_cast<std::uint32_t>(support::end_of_run(text_, at_, bytes));
}

bool Lexer::skip_line_break() {
  const bool has_return = take('\r');
  return take('\n') || has_return;
}

void Lexer::skip_comment() {
  const std::uint32_t begin = at_;
  at_ = static_cast<std::uint32_t>(support::end_of_long_run(text_, at_, is_in_line));
  const Span comment{begin, at_};
  if (directives_ == nullptr || comment.in(text_).find("schemacheck:") == std::string_view::npos)
    return;
  if (directives_->empty() || directives_->back().end <= begin) directives_->push_back(comment);
}

void Lexer::skip_to_next_line() {
  for (indent_ = 0;;) {
    const auto end = static_cast<std::uint32_t>(support::end_of_spaces(text_, at_));
    indent_ += end - at_;
    at_ = end;
    const char c = peek();
    if (c == '#') {
      skip_comment();
    } else if (c == '\t' || c == '\f' || is_line_break(c)) {
      indent_ = c == '\t' ? indent_ / 8 * 8 + 8 : 0;
      ++at_;
    } else {
      return;
    }
  }
}

Token Lexer::read_word() {
  at_ = static_cast<std::uint32_t>(support::end_of_name(text_, at_));
  if (peek() == '"' || peek() == '\'') {
    if (const std::optional<Quotes> prefix = string_prefix(word())) return read_string(*prefix);
  }
  return keyword_or_name(word());
}

Token Lexer::read_number() {
  const char base = support::to_lower(peek(1));
  if (peek() == '0' && (base == 'x' || base == 'o' || base == 'b')) {
    at_ += 2;
    skip(base == 'x' ? hex_bytes : digit_bytes);
    return Token::Number;
  }
  skip(digit_bytes);
  if (take('.')) skip(digit_bytes);
  const std::uint32_t exponent = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
  if (support::to_lower(peek()) == 'e' && support::is_digit(peek(exponent))) {
    at_ += exponent;
    skip(digit_bytes);
  }
  if (support::to_lower(peek()) == 'j') ++at_;
  return Token::Number;
}

Token Lexer::read_string(Quotes prefix) {
  quotes_ = prefix;
  if (peek() == '"') quotes_.bits |= Quotes::Double;
  if (peek(1) == peek() && peek(2) == peek()) quotes_.bits |= Quotes::Triple;
  content_begin_ = at_ += quotes_.width();
  return quotes_.has(Quotes::Format) ? Token::FormatStart : read_string_end();
}

Token Lexer::read_string_end() {
  for (;;) {
    at_ = static_cast<std::uint32_t>(support::end_of_long_run(text_, at_, is_plain_in_string));
    if (at_ >= text_.size()) break;
    if (quotes_.closes_at(text_, at_)) {
      at_ += quotes_.width();
      return Token::String;
    }
    if (is_line_break(peek()) && !quotes_.has(Quotes::Triple)) break;
    if (text_[at_++] == '\\' && !skip_line_break() && at_ < text_.size()) ++at_;
  }
  return Token::Invalid;
}

Token Lexer::read_operator(Op op) {
  op_ = op;
  return take('=') ? Token::Augment : Token::Operator;
}

Token Lexer::read_comparison(Op op) {
  op_ = op;
  return Token::Operator;
}

Token Lexer::read_symbol(char c) {
  const auto open = [this](Token token) { return ++brackets_, token; };
  const auto close = [this](Token token) { return brackets_ -= brackets_ > 0 ? 1 : 0, token; };
  switch (c) {
    case '(': return open(Token::OpenRound);
    case '[': return open(Token::OpenSquare);
    case '{': return open(Token::OpenCurly);
    case ')': return close(Token::CloseRound);
    case ']': return close(Token::CloseSquare);
    case '}': return close(Token::CloseCurly);
    case ',': return Token::Comma;
    case ';': return Token::Semicolon;
    case '~': return Token::Tilde;
    case ':': return take('=') ? Token::Walrus : Token::Colon;
    case '=': return take('=') ? read_comparison(Op::Equal) : Token::Equals;
    case '!': return take('=') ? read_comparison(Op::NotEqual) : Token::Bang;
    case '+': return read_operator(Op::Add);
    case '-': return take('>') ? Token::Arrow : read_operator(Op::Subtract);
    case '*': return read_operator(take('*') ? Op::Power : Op::Multiply);
    case '/': return read_operator(take('/') ? Op::FloorDivide : Op::Divide);
    case '%': return read_operator(Op::Modulo);
    case '@': return read_operator(Op::MatrixMultiply);
    case '&': return read_operator(Op::BitAnd);
    case '|': return read_operator(Op::BitOr);
    case '^': return read_operator(Op::BitXor);
    case '<':
      if (take('<')) return read_operator(Op::ShiftLeft);
      return read_comparison(take('=') ? Op::LessEqual : Op::Less);
    case '>':
      if (take('>')) return read_operator(Op::ShiftRight);
      return read_comparison(take('=') ? Op::GreaterEqual : Op::Greater);
    case '"':
    case '\'': return --at_, read_string({});
    case '.':
      if (support::is_digit(peek())) return --at_, read_number();
      if (peek() != '.' || peek(1) != '.') return Token::Dot;
      at_ += 2;
      return Token::Ellipsis;
    default: return Token::Invalid;
  }
}

}  // namespace schemacheck::syntax::python
