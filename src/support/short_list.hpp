#pragma once

#include <cstddef>
#include <span>

#include <boost/container/small_vector.hpp>

namespace schemacheck::support {

/// A vector that allocates only past its usual size. Boost's own does not convert to a span.
template <typename Item, std::size_t UsualSize>
struct ShortList : boost::container::small_vector<Item, UsualSize> {
  using boost::container::small_vector<Item, UsualSize>::small_vector;

  operator std::span<const Item>() const { return {this->data(), this->size()}; }
};

}  // namespace schemacheck::support
