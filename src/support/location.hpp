#pragma once

#include <cstdint>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::support {

/// A file's position in the workspace.
using FileId = std::uint32_t;

/// A span of a file's decoded text.
struct Location {
  FileId file = 0;
  Span span{};

  friend constexpr bool operator==(Location, Location) = default;
};

}  // namespace schemacheck::support
