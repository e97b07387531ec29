#pragma once

#include <optional>

#include "registration/python/names.hpp"
#include "registration/uses.hpp"
#include "semantic/python/probes.hpp"

namespace schemacheck::registration::python {

using semantic::python::Path;

/// How many elements the code takes from the value at the end of `path`, there or through a
/// variable.
std::optional<Unpacking> unpacking_of(const Module& module, Path path);
/// What a list of targets or of arguments holds.
Unpacking elements_of(const Module& module, Syntax list, syntax::python::Nodes elements);

}  // namespace schemacheck::registration::python
