#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace schemacheck::server {

/// What a column counts.
enum class Unit : std::uint8_t { Utf8, Utf16, Utf32 };

/// As the protocol has it: both count from 0.
struct Position {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};

/// Converts between positions and offsets in a text whose lines end in LF, CRLF or CR.
class Lines {
 public:
  /// `text` must outlive it. A byte order mark before it counts in the client's first line.
  Lines(std::string_view text, Unit unit, bool follows_mark = false);

  [[nodiscard]] Position position(std::uint32_t offset) const;
  /// A position past the end of its line or of the text means that end.
  [[nodiscard]] std::uint32_t offset(Position position) const;

 private:
  [[nodiscard]] std::uint32_t width(std::size_t utf8_length) const;

  std::string_view text_;
  Unit unit_;
  std::uint32_t first_column_;
  std::vector<std::uint32_t> starts_{0};
};

}  // namespace schemacheck::server
