#pragma once

#include "analysis/environment.hpp"

namespace schemacheck::analysis {

/// What kernels do besides reading and writing tensors.
struct Conduct {
  bool is_traceable = true;   // they were followed whole, and call nothing but ATen
  bool acts_outside = false;  // as by printing, or by writing a file
};

Conduct conduct_of(const Environment& environment, const Implementation& op);

}  // namespace schemacheck::analysis
