#pragma once

#include <vector>

#include "registration/python/names.hpp"

namespace schemacheck::registration::python {

/// `Function::returned` of a `Def` or a `Lambda`.
std::vector<Returned> find_returned(const Modules& modules, const Module& module, Syntax function);

}  // namespace schemacheck::registration::python
