#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <string>

#include "workspace/platform.hpp"

namespace schemacheck::checker {

/// Inode, size and the time of the last change; all 0 if there is no such file.
using Stamp = std::array<std::int64_t, 3>;

inline Stamp stamp_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, workspace::change_time(status)};
}

}  // namespace schemacheck::checker
