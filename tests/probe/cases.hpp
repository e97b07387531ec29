#pragma once

#include <charconv>
#include <cstdio>
#include <string>
#include <string_view>

/// The probes take and give any bytes, line breaks and NUL included, as one hexadecimal word.
namespace schemacheck::probe {

inline std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex = "x";  // so that no word is empty
  for (const unsigned char byte : bytes) hex += {digits[byte >> 4U], digits[byte & 15U]};
  return hex;
}

/// Calls `visit` with the bytes of each line of standard input.
template <typename Visit>
void for_each_case(Visit visit) {
  std::string bytes;
  for (int high = std::getchar(); high != EOF; high = std::getchar()) {
    if (high == '\n') {
      visit(bytes);
      bytes.clear();
      continue;
    }
    const char pair[] = {static_cast<char>(high), static_cast<char>(std::getchar())};
    unsigned char byte = 0;
    std::from_chars(std::begin(pair), std::end(pair), byte, 16);
    bytes += static_cast<char>(byte);
  }
}

}  // namespace schemacheck::probe
