#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace schemacheck::detail::rules {

/// A number token as a C++ or Python programmer reads it, which PyTorch does not always do.
struct WrittenNumber {
  enum class Base : std::uint8_t { Decimal, Octal, Hexadecimal };

  Base base = Base::Decimal;
  bool is_imaginary = false;
  /// Whether it has neither a fraction nor an exponent.
  bool is_integer_literal = false;
  std::optional<double> value{};        ///< Empty if out of range.
  std::optional<std::int64_t> whole{};  ///< The exact value, if it is a 64-bit integer.
};

/// Reads a number that the parser has accepted, with its sign.
WrittenNumber read_number(std::string_view spelling);

std::optional<std::int64_t> as_whole(double value);

}  // namespace schemacheck::detail::rules
