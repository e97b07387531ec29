#pragma once

#include <optional>
#include <vector>

#include "checker/job.hpp"
#include "fixes/change.hpp"

namespace schemacheck::fixes {

/// Applies the fixes of `outcome`, which is the job's latest check, and checks again until none is
/// left. No file is written: the job's workspace holds the new bytes, and `outcome` becomes their
/// check. Only files that were asked for change, or `only` one of them.
///
/// A fix that does harm or never settles is left out, and the others are still made.
std::vector<Change> settle(checker::Job& job, checker::Outcome& outcome,
                           std::optional<support::FileId> only = {});

}  // namespace schemacheck::fixes
