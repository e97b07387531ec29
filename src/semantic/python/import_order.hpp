#pragma once

#include <functional>
#include <optional>

#include "semantic/python/modules.hpp"
#include "semantic/python/probes.hpp"

/// What importing a module runs, and when. These questions parse other files, so they are asked
/// only to confirm a finding.
namespace schemacheck::semantic::python {

/// Whether the end of the path runs whenever its module is imported.
bool runs_at_import(Path path);

/// Whether an import of the file is under a guard, or all its importers are imported so. Only the
/// importers that `counts` accepts are looked at.
bool is_imported_under(const Modules& modules, FileId file,
                       const std::function<bool(const Module&, Path)>& is_guard,
                       const std::function<bool(FileId)>& counts);

/// The statement that first loads a compiled library when the package of `place` is imported, if
/// that comes after `place` has run.
std::optional<Location> find_later_load(const Modules& modules, Location place);

}  // namespace schemacheck::semantic::python
