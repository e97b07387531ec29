#pragma once

#include <vector>

#include "diff/side.hpp"

namespace schemacheck::diff {

/// Removes the definitions that would otherwise stand in for an operator of the product: those of a
/// snapshot that is stored among the sources, and those of tests and examples.
void drop_copies(const Version& before, std::vector<Variant>& olds, const Version& after,
                 std::vector<Variant>& news);

}  // namespace schemacheck::diff
