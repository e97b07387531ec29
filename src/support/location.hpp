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

constexpr bool encloses(Span outer, Span inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

constexpr bool encloses(Location outer, Location inner) {
  return outer.file == inner.file && encloses(outer.span, inner.span);
}

}  // namespace schemacheck::support
