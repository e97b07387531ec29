#pragma once

#include "registration/python/mentions.hpp"
#include "registration/uses.hpp"

namespace schemacheck::registration::python {

/// Fills in what the `Call` at the end of `path` passes, and what is done with its results.
void describe_call(const Module& module, Path path, OperatorUse& use);

}  // namespace schemacheck::registration::python
