#pragma once

#include "registration/facts.hpp"
#include "semantic/cpp/symbols.hpp"

namespace schemacheck::registration::yaml {

/// Looks up the C++ function that each binding of a YAML file names, and drops the bindings whose
/// function the project does not define.
void find_kernels(const semantic::cpp::Symbols& symbols, FileId file, Facts& facts);

}  // namespace schemacheck::registration::yaml
