#pragma once

#include "registration/body.hpp"
#include "registration/python/names.hpp"

namespace schemacheck::registration::python {

/// What a dotted name in a body stands for.
Target target_of(const Modules& modules, const Module& module, Syntax name);

}  // namespace schemacheck::registration::python
