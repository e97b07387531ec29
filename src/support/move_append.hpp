#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace schemacheck::support {

/// Moves all of `from` to the end of `to`, and frees it.
template <typename Item>
void move_append(std::vector<Item>& to, std::vector<Item> from) {
  if (to.capacity() == 0) {
    to = std::move(from);
  } else {
    std::move(from.begin(), from.end(), std::back_inserter(to));
  }
}

}  // namespace schemacheck::support
