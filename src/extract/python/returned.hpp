#pragma once

#include <vector>

#include "extract/python/modules.hpp"

namespace schemacheck::extract::python {

/// `Function::returned` of a `Def` or a `Lambda`.
std::vector<Returned> find_returned(const Modules& modules, const Module& module, Syntax function);

}  // namespace schemacheck::extract::python
