#pragma once

#include <string>

#include "project/project.hpp"

namespace schemacheck::checker {

/// What the operator's kernels and its fake return, with the arguments named as Python can.
const analysis::metadata::Description& description_of(const project::Operator& op,
                                                      const project::Project& project);
/// A `register_fake` that returns what every kernel does. Empty if the operator has a fake or needs
/// none, and if anything in it would be a guess.
std::string suggested_fake(const project::Operator& op, const project::Project& project);

}  // namespace schemacheck::checker
