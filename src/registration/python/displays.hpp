#pragma once

#include <vector>

#include "registration/python/names.hpp"

namespace schemacheck::registration::python {

/// The tuple, list or dict of the same file that an expression surely is. The variable of a loop
/// is each of those that the loop visits. Empty if none is known.
std::vector<Syntax> displays_of(const Module& module, Syntax expression);

}  // namespace schemacheck::registration::python
