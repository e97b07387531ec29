#pragma once

#include "checker/file_result.hpp"

namespace schemacheck::checker {

/// Removes from `result.findings` those that a `schemacheck: ignore[code]` comment covers.
/// For `Goal::Check`, adds a warning for each comment that is invalid or of no use.
/// Unless the run has `whole_trees`, a rule that looks across files may simply not have fired.
void apply_suppressions(const FileTask& task, FileResult& result, bool whole_trees);

}  // namespace schemacheck::checker
