#pragma once

#include <span>
#include <vector>

#include "project/layout.hpp"
#include "project/operator.hpp"

namespace schemacheck::project {

/// Which of the definitions of one name a binding is for, as positions among them. They are
/// alternatives, such as one for each back end, so those nearest to the binding are meant.
std::vector<std::size_t> owners_of(const Binding& binding, std::span<const Operator> same_name,
                                   const support::Snapshot& snapshot, const Layout& layout);

}  // namespace schemacheck::project
