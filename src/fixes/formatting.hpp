#pragma once

#include <cstdint>
#include <vector>

#include "checker/run.hpp"
#include "fixes/change.hpp"

namespace schemacheck::fixes {

/// Gives each schema of a loaded run its canonical spacing. Comments, order, and whatever does not
/// parse stay as they are. In a source file, only a schema written in one piece is formatted.
/// Only the first `inputs` files change, and so no neighbour.
std::vector<Change> format_files(const checker::Run& run, const settings::Settings& settings,
                                 std::size_t inputs = SIZE_MAX);

}  // namespace schemacheck::fixes
