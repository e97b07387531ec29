#pragma once

#include <memory>

#include "registration/python/modules.hpp"

namespace schemacheck::registration::python {

/// Of a `Def` or a `Lambda`. `Module::function` keeps the result.
std::unique_ptr<const Function> make_function(const Modules& modules, const Module& module,
                                              Syntax definition);

}  // namespace schemacheck::registration::python
