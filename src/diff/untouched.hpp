#pragma once

#include <cstddef>
#include <vector>

#include "diff/side.hpp"

namespace schemacheck::diff {

/// The lines of lists that need no pairing: each side has the same text, and nothing else of that
/// name in any namespace. In a large list that is nearly all of them.
struct Untouched {
  Untouched(const Version& before, const Version& after);

  std::vector<bool> olds;  // by position in `Run::schemas`
  std::vector<bool> news;
  std::size_t count = 0;
};

}  // namespace schemacheck::diff
