#pragma once

#include <memory>

#include "extract/python/modules.hpp"

namespace schemacheck::extract::python {

/// Of a `Def` or a `Lambda`. `Module::function` keeps the result.
std::unique_ptr<const Function> make_function(const Modules& modules, const Module& module,
                                              Syntax definition);

}  // namespace schemacheck::extract::python
