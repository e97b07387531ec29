#pragma once

#include "extract/python/mentions.hpp"
#include "extract/uses.hpp"

namespace schemacheck::extract::python {

/// Fills in what the `Call` at the end of `path` passes, and what is done with its results.
void describe_call(const Module& module, Path path, OperatorUse& use);

}  // namespace schemacheck::extract::python
