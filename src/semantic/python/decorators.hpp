#pragma once

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

/// Whether what a decorator gives takes and returns the same as the function that it is given.
bool keeps_signature(const Modules& modules, const Module& module, Syntax decorator);
bool is_triton_jit(const Modules& modules, const Module& module, Syntax decorator);

}  // namespace schemacheck::semantic::python
