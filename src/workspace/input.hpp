#pragma once

#include <optional>
#include <string>

#include "workspace/walk.hpp"

namespace schemacheck::workspace {

struct Input {
  FoundFile file;
  /// The file as stored, for standard input, a git blob or an unsaved buffer. Without it,
  /// `file.path` is read.
  std::optional<std::string> bytes{};
};

}  // namespace schemacheck::workspace
