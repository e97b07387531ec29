#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace schemacheck::workspace {

struct Encoding {
  std::uint8_t unit_bytes = 1;  // 1 for UTF-8, 2 for UTF-16, 4 for UTF-32
  std::uint8_t mark_bytes = 0;  // the length of the byte order mark
  bool is_big_endian = false;

  /// By the byte order mark.
  static Encoding of(std::string_view bytes);

  /// UTF-8 for bytes with no mark. A code unit that is no character gives U+FFFD.
  [[nodiscard]] std::string decode(std::string_view bytes) const;
  [[nodiscard]] std::string encode(std::string_view text) const;

  /// How many bytes a character takes in the file, given how many it takes in UTF-8.
  [[nodiscard]] std::uint32_t stored_length(std::uint32_t utf8_length) const {
    if (unit_bytes == 1) return utf8_length;
    return utf8_length == 4 ? 4 : unit_bytes;
  }
};

/// Throws `FileError` for text with a NUL beside each character, and no mark to say why.
void require_byte_order_mark(std::string_view path, std::string_view bytes);

/// Whether a byte is a control character that text files do not have.
constexpr bool is_binary_byte(char c) {
  return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r');
}

}  // namespace schemacheck::workspace
