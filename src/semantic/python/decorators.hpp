#pragma once

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

/// Whether what a decorator gives takes and returns the same as the function that it is given.
bool keeps_signature(const Modules& modules, const Module& module, Syntax decorator);
/// The same for the full name of an external one.
bool keeps_signature(std::string_view external);
bool is_triton_jit(const Modules& modules, const Module& module, Syntax decorator);

}  // namespace schemacheck::semantic::python
