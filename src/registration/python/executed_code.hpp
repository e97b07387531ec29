#pragma once

#include "registration/facts.hpp"
#include "semantic/python/modules.hpp"

namespace schemacheck::registration::python {

/// Counts each call of `exec` as skipped, in a file with a string that spells a registering call.
void add_executed_code(const semantic::python::Modules& modules, FileId file, Facts& facts);

}  // namespace schemacheck::registration::python
