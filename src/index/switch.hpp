#pragma once

#include <cstdlib>

namespace schemacheck::index {

/// An index changes speed and never a result. To check that, tests set `SCHEMACHECK_NO_INDEX`, and
/// each index then says that any file may have anything.
inline bool& is_off() {
  static bool off = std::getenv("SCHEMACHECK_NO_INDEX") != nullptr;
  return off;
}

}  // namespace schemacheck::index
