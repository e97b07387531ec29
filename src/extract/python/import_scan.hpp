#pragma once

#include <vector>

#include "extract/python/modules.hpp"

namespace schemacheck::extract::python {

/// Reads only the import statements of a file, and may take one in a string for real.
std::vector<ImportedName> scan_imports(const Modules& modules, FileId file);

}  // namespace schemacheck::extract::python
