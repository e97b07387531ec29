#pragma once

#include <vector>

#include "extract/function.hpp"

/// Questions about all that some kernels call, whether or not an argument goes there.
namespace schemacheck::project::effects {

bool uses_only_aten(const std::vector<const extract::Function*>& kernels);
bool acts_outside(const std::vector<const extract::Function*>& kernels);

}  // namespace schemacheck::project::effects
