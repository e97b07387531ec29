#pragma once

#include <cstdint>
#include <vector>

#include "workspace/source.hpp"

namespace schemacheck::workspace {

struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;  // in code points
  std::uint32_t offset = 0;  // in the file as it is stored
};

/// Turns offsets into a decoded text into positions, each in constant time after one pass.
class Locator {
 public:
  /// `source` must outlive the locator.
  explicit Locator(const Source& source);

  Position locate(std::uint32_t text_offset);

 private:
  struct Cursor {
    std::uint32_t text_offset = 0;
    Position position;
  };

  void advance(Cursor& cursor, std::size_t text_offset) const;

  const Source* source_;
  std::vector<Cursor> checkpoints_;  // evenly spaced, as far as the text has been read
  Cursor last_;
};

}  // namespace schemacheck::workspace
