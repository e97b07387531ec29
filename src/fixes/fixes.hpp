#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "checker/job.hpp"
#include "fixes/change.hpp"

namespace schemacheck::fixes {

struct Candidate;

/// The fixes that were tried and rejected, each with the reason.
class Refusals {
 public:
  void add(const Candidate& candidate, std::string reason);
  /// Takes those fixes from the findings of a check, and says why in a note.
  void withhold(checker::Run& run) const;

 private:
  /// The key is the file, the subject and the message, which other fixes do not change.
  std::map<std::tuple<support::FileId, std::string, std::string>, std::string> reasons_;
};

/// Applies the fixes of `outcome`, which is the job's latest check, and checks again until none is
/// left. No file is written: the job's workspace holds the new bytes, and `outcome` becomes their
/// check. Only files that were asked for change, or `only` one of them.
///
/// A fix that does harm is left out, and the others are still made.
std::vector<Change> settle(checker::Job& job, checker::Outcome& outcome, Refusals& refusals,
                           std::optional<support::FileId> only = {});

}  // namespace schemacheck::fixes
