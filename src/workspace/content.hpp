#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "workspace/source.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::workspace {

/// A file as it was read.
struct Content {
  Source source{};
  bool is_text = false;   // false if it was passed over, or could not be read
  std::string failure{};  // names the file and the cause

  friend bool operator==(const Content& a, const Content& b) {
    return a.is_text == b.is_text && a.failure == b.failure && a.source.bytes() == b.source.bytes();
  }
};

/// Reads the file unless it is `given`. One from a folder is passed over if it is binary, or a
/// `.txt` file that is no list; for a named one, that is a failure.
Content read_content(const FoundFile& file, const std::optional<Source>& given,
                     std::uint32_t max_bytes);

}  // namespace schemacheck::workspace
