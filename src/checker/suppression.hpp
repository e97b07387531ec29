#pragma once

#include "checker/file_result.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::checker {

/// The words that a finding's message quotes, but for its operator, in order. They are the
/// arguments by which `ignore[code(argument)]` can choose it.
std::vector<std::string_view> names_in(const support::Finding& finding);

/// Removes each `unmarked-write` whose store a comment covers. That may be in any file, so this
/// comes before `apply_suppressions`. `results` is by FileId.
void suppress_at_stores(const workspace::Workspace& workspace, std::vector<FileResult>& results);

/// Removes from `result.findings` those that a `schemacheck: ignore[code]` comment covers.
/// For `Goal::Check`, adds a warning for each comment that is invalid or of no use.
/// Unless the run has `whole_trees`, a rule that looks across files may simply not have fired.
void apply_suppressions(const FileTask& task, FileResult& result, bool whole_trees);

}  // namespace schemacheck::checker
