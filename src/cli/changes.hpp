#pragma once

#include <span>
#include <vector>

#include "cli/commands.hpp"
#include "fixes/fixes.hpp"

namespace schemacheck::cli {

/// Prints each change as a unified diff.
void print_diffs(Session& session, const std::vector<checker::Input>& inputs,
                 std::span<const fixes::Change> changes);

/// Rewrites the files, and prints standard input whether it changes or not.
/// Removes from `changes` those that could not be written.
void write_changes(Session& session, const std::vector<checker::Input>& inputs,
                   std::vector<fixes::Change>& changes);

/// Where messages go while files are written: stderr if stdout carries a text or a patch.
report::Output& message_stream(Session& session, const std::vector<checker::Input>& inputs,
                               WriteMode mode);

}  // namespace schemacheck::cli
