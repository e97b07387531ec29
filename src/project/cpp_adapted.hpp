#pragma once

#include <optional>

#include <schemacheck/schema.hpp>

#include "project/misfit.hpp"
#include "semantic/function.hpp"

namespace schemacheck::project {

/// Compares a schema with a function behind an adaptor. A parameter of a type that PyTorch knows
/// stands for one argument of that kind. Any other, such as a struct or a stream, may stand for any
/// number.
std::optional<Misfit> adapted_misfit(const Schema& schema, const semantic::Function& kernel);
/// The same, whatever it returns.
std::optional<Misfit> adapted_argument_misfit(const Schema& schema,
                                              const semantic::Function& kernel);

}  // namespace schemacheck::project
