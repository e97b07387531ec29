#include "grammar/literals.hpp"

#include <locale.h>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <string>

#include "support/ascii.hpp"

namespace schemacheck::grammar {
namespace {

/// Only `strtod` itself can say which subnormal and hexadecimal numbers it calls out of range.
[[gnu::cold]] std::optional<double> read_double_as_c_does(std::string_view text) {
  const std::string terminated(text);
  const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (c_locale == nullptr) throw std::bad_alloc();
  char* end = nullptr;
  errno = 0;
  const double number = strtod_l(terminated.c_str(), &end, c_locale);
  const bool is_read = errno == 0 && end != terminated.c_str();
  freelocale(c_locale);
  return is_read ? std::optional(number) : std::nullopt;
}

constexpr bool is_octal_digit(char c) { return c >= '0' && c <= '7'; }

}  // namespace

std::optional<std::int64_t> read_integer(std::string_view text, bool is_negative) {
  std::uint64_t magnitude = 0;
  const auto largest = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + is_negative;
  if (std::from_chars(text.data(), text.data() + text.size(), magnitude).ec != std::errc() ||
      magnitude > largest) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(is_negative ? 0 - magnitude : magnitude);
}

std::optional<double> read_double(std::string_view text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  const bool is_ordinary = number == 0 || number > std::numeric_limits<double>::min();
  if (error == std::errc() && end == last && is_ordinary) return number;
  return read_double_as_c_does(text);
}

std::optional<Escape> read_escape(std::string_view text) {
  constexpr std::string_view letters = "\\'\"abfntv\n";
  constexpr std::string_view values = "\\'\"\a\b\f\n\t\v\n";
  if (text.size() < 2) return std::nullopt;
  if (const std::size_t index = letters.find(text[1]); index != std::string_view::npos) {
    return Escape{values[index], 2};
  }
  if (text.size() < 4 || !std::ranges::all_of(text.substr(1, 3), is_octal_digit) || text[1] > '3') {
    return std::nullopt;
  }
  return Escape{static_cast<char>((text[1] - '0') * 64 + (text[2] - '0') * 8 + (text[3] - '0')), 4};
}

std::optional<DeviceName> read_device(std::string_view text) {
  const std::size_t colon = text.find(':');
  const Constant* type = find_constant(device_types, text.substr(0, colon));
  if (type == nullptr) return std::nullopt;
  if (colon == std::string_view::npos) return DeviceName{type, -1};
  const std::string_view digits = text.substr(colon + 1);
  std::int32_t index = 0;
  if (!std::ranges::all_of(digits, support::is_digit) || (digits.size() > 1 && digits[0] == '0') ||
      std::from_chars(digits.data(), digits.data() + digits.size(), index).ec != std::errc()) {
    return std::nullopt;
  }
  return DeviceName{type, static_cast<std::int8_t>(index)};
}

}  // namespace schemacheck::grammar
