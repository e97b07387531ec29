#pragma once

#include <optional>

#include <schemacheck/schema.hpp>

#include "project/misfit.hpp"
#include "semantic/function.hpp"

namespace schemacheck::project {

/// Holds a function against a schema through an adaptor that derives its signature from the
/// function's. A parameter of a type that PyTorch knows stands for one argument of that kind, and
/// any other, such as a struct or a stream, for any number.
std::optional<Misfit> adapted_misfit(const Schema& schema, const semantic::Function& kernel);

}  // namespace schemacheck::project
