#include "rules/number.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>

#include "support/ascii.hpp"
#include "support/floats.hpp"

namespace schemacheck::detail::rules {
namespace {

std::optional<std::uint64_t> convert_all(std::string_view text, int base) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number, base);
  return result.ec == std::errc{} && result.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<std::int64_t> with_sign(std::uint64_t magnitude, bool is_negative) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  if (magnitude > largest + (is_negative ? 1 : 0)) return std::nullopt;
  return static_cast<std::int64_t>(is_negative ? 0 - magnitude : magnitude);
}

}  // namespace

std::optional<std::int64_t> as_whole(double value) {
  if (std::trunc(value) != value || value < -0x1p63 || value >= 0x1p63) return std::nullopt;
  return static_cast<std::int64_t>(value);
}

WrittenNumber read_number(std::string_view spelling) {
  constexpr auto none = std::string_view::npos;
  const bool is_negative = spelling.starts_with('-');
  // Blanks and comments may follow the sign.
  std::string_view digits = spelling.substr(is_negative ? 1 : 0);
  digits.remove_prefix(digits.find_last_of(" \t\n\v\f\r") + 1);

  WrittenNumber number;
  number.is_imaginary = digits.ends_with('j');
  if (number.is_imaginary) digits.remove_suffix(1);
  const bool is_hex = digits.size() > 2 && support::to_lower(digits[1]) == 'x';
  const std::string_view with_base = digits;
  if (is_hex) digits.remove_prefix(2);
  number.is_integer_literal = digits.find_first_of(is_hex ? ".pP" : ".eE") == none;
  const bool is_octal = !is_hex && digits.size() > 1 && digits.starts_with('0') &&
                        digits.find_first_not_of("01234567") == none;
  if (is_hex) number.base = WrittenNumber::Base::Hexadecimal;
  if (is_octal) number.base = WrittenNumber::Base::Octal;

  if (const auto magnitude = support::read_float(with_base)) {
    number.value = is_negative ? -*magnitude : *magnitude;
    if (!number.is_integer_literal) number.whole = as_whole(*number.value);
  }
  if (const auto magnitude = convert_all(digits, is_hex ? 16 : is_octal ? 8 : 10)) {
    number.whole = with_sign(*magnitude, is_negative);
  }
  return number;
}

}  // namespace schemacheck::detail::rules
