#pragma once

#include <string_view>

namespace schemacheck::support {

/// An order for sets of names that seldom has to compare their bytes.
struct ShorterFirst {
  using is_transparent = void;

  bool operator()(std::string_view a, std::string_view b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

}  // namespace schemacheck::support
