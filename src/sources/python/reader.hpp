#pragma once

#include <string_view>

#include "sources/facts.hpp"

namespace schemacheck::sources::python {

/// Finds the libraries, definitions and kernels of a Python file without running it.
SourceFacts read(std::string_view text, const ReaderOptions& options = {});

}  // namespace schemacheck::sources::python
