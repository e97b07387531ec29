#pragma once

#include "support/byte_runs.hpp"

/// Character classes that, unlike <cctype>, ignore the locale and take any byte.
namespace schemacheck::support {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_hex_digit(char c) {
  return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
}
constexpr bool is_word_start(char c) { return is_lower(c) || is_upper(c) || c == '_'; }

inline constexpr auto word_parts =
    byte_table([](char c) { return is_word_start(c) || is_digit(c); });
constexpr bool is_word_part(char c) { return word_parts[static_cast<unsigned char>(c)]; }

/// Space, tab, CR, VT and FF, but not LF.
constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

}  // namespace schemacheck::support
