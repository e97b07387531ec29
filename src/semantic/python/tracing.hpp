#pragma once

#include <optional>
#include <span>

#include "semantic/python/modules.hpp"

namespace schemacheck::semantic::python {

/// Finds a use of `torch.compile`, `torch.export` or `opcheck` that reaches one of the places.
/// A place is an expression, or the name of a function in its `def`. The search goes outwards
/// through the callers in the same file, and through the files that trace something.
std::optional<Location> find_tracer(const Modules& modules, std::span<const Location> places);

}  // namespace schemacheck::semantic::python
