#pragma once

#include <cstddef>

namespace schemacheck::bench {

/// Calls of `operator new` on this thread so far. Linking the counter replaces that operator.
std::size_t allocations();

}  // namespace schemacheck::bench
