#pragma once

#include <vector>

#include "semantic/function.hpp"

/// Questions about all that some kernels call, whether or not an argument goes there.
namespace schemacheck::project::effects {

bool uses_only_aten(const std::vector<const semantic::Function*>& kernels);
bool acts_outside(const std::vector<const semantic::Function*>& kernels);

}  // namespace schemacheck::project::effects
