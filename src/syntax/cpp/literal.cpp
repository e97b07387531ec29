#include "syntax/cpp/literal.hpp"

#include <algorithm>
#include <charconv>

#include "support/ascii.hpp"
#include "syntax/cpp/lexer.hpp"

namespace schemacheck::syntax::cpp {
namespace {

struct Escape {
  std::string value;
  std::size_t length;
};

std::string to_utf8(std::uint32_t code) {
  if (code < 0x80) return {static_cast<char>(code)};
  const unsigned trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  std::string bytes(1, static_cast<char>((0xFF80U >> trailing) | (code >> (6 * trailing))));
  for (unsigned i = trailing; i-- > 0;)
    bytes += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
  return bytes;
}

/// An escape of up to `most_digits` digits, which start at `from`.
Escape numeric_escape(std::string_view text, std::size_t from, std::size_t most_digits, int base) {
  const std::string_view digits = text.substr(from, most_digits);
  std::uint32_t code = '?';
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr;
  const bool is_universal = support::to_lower(text[1]) == 'u';
  return {is_universal ? to_utf8(code) : std::string(1, static_cast<char>(code)),
          static_cast<std::size_t>(end - text.data())};
}

/// `text` starts with a backslash, and has a byte after it.
Escape read_escape(std::string_view text) {
  if (const std::size_t length = splice_length(text)) return {"", length};
  const char letter = text[1];
  if (letter >= '0' && letter <= '7') return numeric_escape(text, 1, 3, 8);
  if (letter == 'x') return numeric_escape(text, 2, std::string_view::npos, 16);
  if (letter == 'u' || letter == 'U') return numeric_escape(text, 2, letter == 'u' ? 4 : 8, 16);
  const std::size_t index = std::string_view("abefnrtv").find(letter);
  return {{index == std::string_view::npos ? letter : "\a\b\033\f\n\r\t\v"[index]}, 2};
}

/// Returns false at a NUL, where PyTorch stops reading.
bool append_quoted(const Token& token, support::MappedText& value) {
  const support::Quoting quoting =
      token.is_in_macro ? support::Quoting::ReadOnly : support::Quoting::BackslashDouble;
  const std::size_t start = token.text.find('"') + 1;
  std::string_view rest = token.text.substr(start, token.text.size() - start - 1);
  const auto offset = [&] { return token.span.end - 1 - static_cast<std::uint32_t>(rest.size()); };
  while (true) {
    const std::string_view plain = rest.substr(0, rest.find('\\'));
    value.append_verbatim(plain, offset(), quoting);
    rest.remove_prefix(plain.size());
    if (rest.size() < 2) return true;
    const Escape escape = read_escape(rest);
    if (escape.value.starts_with('\0')) return false;
    const std::uint32_t begin = offset();
    rest.remove_prefix(escape.length);
    value.append_decoded(escape.value, {begin, offset()}, quoting);
  }
}

void append_raw(const Token& token, support::MappedText& value) {
  const std::size_t start = token.text.find('(') + 1;
  const std::size_t closer_length = start - token.text.find('"');
  value.append_verbatim(token.text.substr(start, token.text.size() - start - closer_length),
                        token.span.begin + static_cast<std::uint32_t>(start),
                        token.is_in_macro ? support::Quoting::ReadOnly : support::Quoting::Raw);
}

bool append_literal(const Token& token, support::MappedText& value) {
  support::MappedText part(token.file);
  bool goes_on = true;
  if (token.kind == TokenKind::Stringified) {
    part.append_decoded(token.text, token.span, support::Quoting::ReadOnly);
  } else if (token.text.starts_with('R') || token.text.starts_with("u8R")) {
    append_raw(token, part);
  } else {
    goes_on = append_quoted(token, part);
  }
  value.append(part);
  return goes_on;
}

}  // namespace

std::optional<support::MappedText> join_literals(Tokens tokens) {
  const auto is_known = [](const Token& token) { return token.is_string() && !token.is_uncertain; };
  if (tokens.empty() || !std::ranges::all_of(tokens, is_known)) return std::nullopt;
  support::MappedText value(tokens[0].file);
  for (const Token& token : tokens) {
    if (!append_literal(token, value)) break;
  }
  return value;
}

std::optional<std::int64_t> integer_value(Tokens tokens) {
  const bool is_negative = tokens.size() == 2 && tokens[0].is("-");
  if (tokens.size() != (is_negative ? 2U : 1U) || tokens.back().kind != TokenKind::Number)
    return std::nullopt;
  std::string_view digits = tokens.back().text;
  digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
  const bool is_hex = digits.starts_with("0x") || digits.starts_with("0X");
  const int base = is_hex ? 16 : digits.starts_with('0') ? 8 : 10;
  if (is_hex) digits.remove_prefix(2);
  std::uint32_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
  return is_negative ? -std::int64_t{value} : std::int64_t{value};
}

}  // namespace schemacheck::syntax::cpp
