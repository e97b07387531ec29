#pragma once

#include <vector>

#include "registration/python/unpacking.hpp"

namespace schemacheck::registration::python {

/// The arguments of the `Call` at the end of `path`.
std::vector<PassedArguments> arguments_of_call(const Modules& modules, const Module& module,
                                               Path path);

/// Whether it calls PyTorch's `opcheck`, or a wrapper with that word in its name.
bool is_opcheck(const Modules& modules, const Module& module, Syntax call);
/// What such a call at the end of `path` passes to the operator.
std::vector<PassedArguments> samples_of_opcheck(const Modules& modules, const Module& module,
                                                Path path);

}  // namespace schemacheck::registration::python
