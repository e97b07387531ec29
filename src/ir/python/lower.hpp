#pragma once

#include <memory>

#include "ir/body.hpp"
#include "semantic/python/function.hpp"
#include "semantic/python/modules.hpp"

namespace schemacheck::ir::python {

using semantic::python::Module;
using semantic::python::Modules;
using semantic::python::Syntax;

/// Null past a limit.
std::unique_ptr<const Body> lower(const semantic::python::Function& function);
/// A body that returns the value of an expression, in which every name is a global. If it is
/// the module's dictionary `table`, it also has the items that the module puts into that.
std::unique_ptr<const Body> lower(const Modules& modules, const Module& module, Syntax expression,
                                  std::string_view table = {});

}  // namespace schemacheck::ir::python
