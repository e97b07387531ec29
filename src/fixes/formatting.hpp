#pragma once

#include <vector>

#include "checker/run.hpp"
#include "fixes/fixes.hpp"

namespace schemacheck::fixes {

/// Gives each schema of a loaded run its canonical spacing. Comments, order, and whatever does not
/// parse stay as they are. In a source file, only a schema written in one piece is formatted.
std::vector<Change> format_files(const checker::Run& run, const settings::Settings& settings);

}  // namespace schemacheck::fixes
