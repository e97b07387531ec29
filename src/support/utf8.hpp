#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::support {

struct CodePoint {
  char32_t value;
  std::size_t length;  // in bytes
  bool is_valid;       // if not, `value` is the one offending byte
};

/// The character at the start of `text`, which must not be empty.
constexpr CodePoint decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const CodePoint invalid{lead, 1, false};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return invalid;
  char32_t value = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0U) != 0x80) return invalid;
    value = value << 6U | (byte & 0x3FU);
  }
  const bool overlong = (length == 3 && value < 0x800) || (length == 4 && value < 0x10000);
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  return overlong || surrogate || value > 0x10FFFF ? invalid : CodePoint{value, length, true};
}

/// The character that holds the byte at `offset`. A byte that is not UTF-8 stands alone.
constexpr Span character_around(std::string_view text, std::uint32_t offset) {
  for (std::uint32_t begin = offset < 3 ? 0 : offset - 3;; ++begin) {
    const auto end = begin + static_cast<std::uint32_t>(decode_utf8(text.substr(begin)).length);
    if (end > offset) return {begin, end};
  }
}

}  // namespace schemacheck::support
