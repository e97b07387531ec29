#pragma once

#include "registration/python/names.hpp"
#include "registration/uses.hpp"
#include "semantic/python/probes.hpp"

namespace schemacheck::registration::python {

using semantic::python::Path;

/// Fills in what the `Call` at the end of `path` passes, and what is done with its results.
void describe_call(const Module& module, Path path, OperatorUse& use);

}  // namespace schemacheck::registration::python
