#pragma once

#include "ir/python/lower.hpp"

namespace schemacheck::ir::python {

/// What a name or a dotted name stands for.
Target target_of(const Modules& modules, const Module& module, Syntax name);
/// The method of the class that the name stands for, or of its bases.
Functions methods_of(const Modules& modules, const Module& module, Syntax name,
                     std::string_view method);
/// Those of any class in the module.
Functions methods_named(const Module& module, std::string_view name);

}  // namespace schemacheck::ir::python
