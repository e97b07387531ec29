#pragma once

#include "registration/facts.hpp"
#include "registration/python/callers.hpp"

namespace schemacheck::registration::python {

/// Adds a file's uses of operators, its autograd functions and its calls of them.
void add_uses(const Modules& modules, const Callers& callers, FileId file, Facts& facts);

}  // namespace schemacheck::registration::python
