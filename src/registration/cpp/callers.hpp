#pragma once

#include "registration/cpp/names.hpp"
#include "registration/facts.hpp"

namespace schemacheck::registration::cpp {

/// Adds each place in which the file looks an operator up in the dispatcher.
void add_callers(const Symbols& symbols, FileId file, Facts& facts);
/// Adds each `torch::autograd::Function` whose `backward` the file defines.
void add_autograd_functions(const Symbols& symbols, FileId file, Facts& facts);

}  // namespace schemacheck::registration::cpp
