#pragma once

#include <span>
#include <vector>

#include "project/layout.hpp"
#include "project/operator.hpp"

namespace schemacheck::project {

/// The positions of the definitions that a binding is for, among those of one name. They are
/// alternatives, such as one for each back end, so the nearest ones are chosen.
std::vector<std::size_t> owners_of(const Binding& binding, std::span<const Operator> same_name,
                                   const support::Snapshot& snapshot, const Layout& layout);

}  // namespace schemacheck::project
