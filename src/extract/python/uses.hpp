#pragma once

#include "extract/facts.hpp"
#include "extract/python/callers.hpp"

namespace schemacheck::extract::python {

/// Adds a file's uses of operators, its autograd functions and its calls of them.
void add_uses(const Modules& modules, const Callers& callers, FileId file, Facts& facts);

}  // namespace schemacheck::extract::python
