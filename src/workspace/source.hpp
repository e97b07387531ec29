#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::workspace {

struct Encoding {
  std::uint8_t unit_bytes = 1;  // 1 for UTF-8, 2 for UTF-16, 4 for UTF-32
  std::uint8_t mark_bytes = 0;  // the length of the byte order mark
  bool is_big_endian = false;

  /// How many bytes a character takes in the file, given how many it takes in UTF-8.
  [[nodiscard]] std::uint32_t stored_length(std::uint32_t utf8_length) const {
    if (unit_bytes == 1) return utf8_length;
    return utf8_length == 4 ? 4 : unit_bytes;
  }
};

/// A file's bytes and its decoded text: UTF-8 with no byte order mark, and LF for each lone CR.
/// Bytes that are not UTF-8, such as Latin-1 in a comment, stay as they are.
class Source {
 public:
  Source() = default;
  explicit Source(std::string bytes);

  [[nodiscard]] std::string_view text() const {
    return decoded_.empty() ? bytes().substr(encoding_.mark_bytes) : decoded_;
  }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] Encoding encoding() const { return encoding_; }
  /// How the file ends its first line.
  [[nodiscard]] std::string_view line_end() const;
  /// The file's bytes after edits of its text, which are in order and do not overlap.
  [[nodiscard]] std::string edited(std::span<const Edit> edits) const;

  /// Gives back memory that a larger file left in the buffer.
  void compact();
  /// The buffer, for reading another file.
  [[nodiscard]] std::string release() && { return std::move(bytes_); }

 private:
  std::string bytes_;
  std::string decoded_;  // empty where the text is a part of the bytes
  Encoding encoding_;
};

/// Whether a decoded text starts with more control characters than any text file has.
bool looks_binary(std::string_view text);

}  // namespace schemacheck::workspace
