#pragma once

#include "extract/body.hpp"
#include "extract/python/modules.hpp"

namespace schemacheck::extract::python {

/// What a dotted name in a body stands for.
Target target_of(const Modules& modules, const Module& module, Syntax name);

}  // namespace schemacheck::extract::python
