#include "syntax/python/literals.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include <utf8proc.h>

#include "support/floats.hpp"
#include "syntax/python/lexer.hpp"

namespace schemacheck::syntax::python {
namespace {

/// What some bytes of a literal stand for.
struct Escape {
  std::string meaning;
  std::size_t length = 0;
};

/// `spelling` starts with the backslash, and the digits come after `skip` bytes.
std::optional<Escape> numeric_escape(std::string_view spelling, std::size_t skip,
                                     std::size_t digits, int base) {
  const std::string_view number = spelling.substr(skip, digits);
  std::uint32_t value = 0;
  const char* end = std::from_chars(number.data(), number.data() + number.size(), value, base).ptr;
  const auto length = static_cast<std::size_t>(end - number.data());
  if ((base == 16 && length != digits) || value > 0x10FFFF) return std::nullopt;
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(value), bytes.data());
  return Escape{{bytes.begin(), bytes.begin() + size}, skip + length};
}

/// `spelling` starts with a backslash, a doubled brace or a carriage return.
std::optional<Escape> read_escape(std::string_view spelling) {
  if (spelling.front() == '\r') return Escape{"\n", spelling.starts_with("\r\n") ? 2U : 1U};
  if (spelling.front() != '\\')
    return Escape{{spelling.front()}, std::min<std::size_t>(2, spelling.size())};
  const char c = spelling.size() > 1 ? spelling[1] : ' ';
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  if (const std::size_t index = letters.find(c); index != std::string_view::npos) {
    return Escape{{meanings[index]}, 2};
  }
  if (is_line_break(c)) return Escape{"", spelling.starts_with("\\\r\n") ? 3U : 2U};
  if (c >= '0' && c <= '7') return numeric_escape(spelling, 1, 3, 8);
  if (c == 'x' || c == 'u' || c == 'U') {
    return numeric_escape(spelling, 2, c == 'x' ? 2 : c == 'u' ? 4 : 8, 16);
  }
  if (c == 'N') return std::nullopt;
  return Escape{"\\", 1};
}

bool append_text(Node text, support::MappedText& value) {
  const Quotes quotes{text.detail()};
  const support::Quoting quoting = quotes.has(Quotes::Raw)      ? support::Quoting::Raw
                                   : quotes.has(Quotes::Double) ? support::Quoting::BackslashDouble
                                                                : support::Quoting::BackslashSingle;
  const auto is_special = [&](char c) {
    return c == '\r' || (c == '\\' && !quotes.has(Quotes::Raw)) ||
           ((c == '{' || c == '}') && quotes.has(Quotes::Format));
  };
  for (std::string_view rest = text.text();;) {
    const auto offset = [&] { return text.span().end - static_cast<std::uint32_t>(rest.size()); };
    const std::string_view plain(rest.begin(), std::find_if(rest.begin(), rest.end(), is_special));
    value.append_verbatim(plain, offset(), quoting);
    rest.remove_prefix(plain.size());
    if (rest.empty()) return true;
    const std::optional<Escape> escape = read_escape(rest);
    if (!escape) return false;
    const std::uint32_t begin = offset();
    rest.remove_prefix(escape->length);
    if (!escape->meaning.empty()) value.append_decoded(escape->meaning, {begin, offset()}, quoting);
  }
}

int base_of(std::string_view number) {
  const char letter = number.size() > 1 ? support::to_lower(number[1]) : '0';
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

std::string without_underscores(std::string_view number) {
  std::string digits(number);
  std::erase(digits, '_');
  return digits;
}

}  // namespace

std::optional<support::MappedText> text_value(Node text, support::FileId file) {
  support::MappedText value(file);
  if (!append_text(text, value)) return std::nullopt;
  return value;
}

std::optional<support::MappedText> string_value(Node string, support::FileId file) {
  if (!string.is(Kind::String)) return std::nullopt;
  support::MappedText value(file);
  for (const Node part : string.children()) {
    if (!part.is(Kind::Text) || !append_text(part, value)) return std::nullopt;
  }
  return value;
}

std::optional<std::string_view> plain_string(Node string) {
  if (!string.is(Kind::String) || string.size() != 1 || !string[0].is(Kind::Text))
    return std::nullopt;
  const std::string_view text = string[0].text();
  if (text.find_first_of("\\\r{}") != std::string_view::npos) return std::nullopt;
  return text;
}

NumberKind number_kind(Node number) {
  const std::string_view text = number.text();
  if (base_of(text) != 10) return NumberKind::Integer;
  if (text.ends_with('j') || text.ends_with('J')) return NumberKind::Imaginary;
  return text.find_first_of(".eE") == std::string_view::npos ? NumberKind::Integer
                                                             : NumberKind::Float;
}

std::optional<std::int64_t> integer_value(Node number) {
  if (!number.is(Kind::Number) || number_kind(number) != NumberKind::Integer) return std::nullopt;
  const int base = base_of(number.text());
  const std::string digits = without_underscores(number.text().substr(base == 10 ? 0 : 2));
  std::int64_t value = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return value;
}

std::optional<double> float_value(Node number) {
  if (!number.is(Kind::Number) || number_kind(number) != NumberKind::Float) return std::nullopt;
  return support::read_float(without_underscores(number.text()));
}

}  // namespace schemacheck::syntax::python
