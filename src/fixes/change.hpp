#pragma once

#include <cstddef>
#include <string>

#include "support/location.hpp"

namespace schemacheck::fixes {

/// A file's new bytes.
struct Change {
  support::FileId file = 0;
  std::string path;
  std::string before;
  std::string after{};
  std::size_t fixes = 0;
};

/// The change as a patch for `git apply` or `patch -p1`. No such program reads UTF-16, so there it
/// shows the decoded text and is for the eye alone.
std::string patch_of(const Change& change);

}  // namespace schemacheck::fixes
