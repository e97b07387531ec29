#pragma once

#include <optional>
#include <string>

#include "workspace/source.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::workspace {

/// Without `bytes` and `stored`, `file.path` is read.
struct Input {
  FoundFile file;
  /// The content of a file that is not on disk, such as standard input or a git blob.
  std::optional<std::string> bytes{};
  /// The content of one that is, and so has neighbours: as it was read, or with unsaved changes.
  std::optional<Source> stored{};
};

}  // namespace schemacheck::workspace
