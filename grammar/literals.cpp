#include "grammar/literals.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include "support/ascii.hpp"
#include "support/floats.hpp"

namespace schemacheck::grammar {
namespace {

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
  const support::FloatPrefix read = support::read_float_prefix(text);
  return read.length == 0 || read.is_out_of_range ? std::nullopt : std::optional(read.value);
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
