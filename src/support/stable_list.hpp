#pragma once

#include <cstddef>

#include <boost/container/deque.hpp>

namespace schemacheck::support {

/// A list whose items never move. `std::deque` would allocate for almost each large one.
template <typename Item, std::size_t ItemsInBlock>
using StableList = boost::container::deque<
    Item, void, boost::container::deque_options_t<boost::container::block_size<ItemsInBlock>>>;

}  // namespace schemacheck::support
