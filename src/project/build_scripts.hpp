#pragma once

#include "semantic/branches.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::project {

/// What the `CMakeLists.txt`, `setup.py` and `build.toml` files above a source file say about it.
struct BuildMention {
  bool is_named = false;  // by its path, or by a pattern that could match that
  /// The arms of the scripts' conditionals under which it is built, comparable between files.
  semantic::Branches branches{};

  friend bool operator==(const BuildMention&, const BuildMention&) = default;
};

BuildMention find_in_build(const support::Snapshot& snapshot, support::FileId file);

}  // namespace schemacheck::project
