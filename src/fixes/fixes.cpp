#include "fixes/fixes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "fixes/file_fixer.hpp"
#include "workspace/io.hpp"

namespace schemacheck::fixes {
namespace {

using support::FileId;
using support::Finding;

/// The findings of a file stand together in a run.
std::map<FileId, std::span<Finding>> by_file(std::vector<Finding>& findings) {
  std::map<FileId, std::span<Finding>> groups;
  for (Finding& finding : findings) {
    std::span<Finding>& group = groups[finding.file];
    group = {group.empty() ? &finding : group.data(), group.size() + 1};
  }
  return groups;
}

}  // namespace

std::vector<Change> settle(checker::Job& job, checker::Outcome& outcome,
                           std::optional<FileId> only) {
  std::map<FileId, FileFixer> fixers;
  for (bool has_changed = true; has_changed;) {
    checker::Run& run = outcome.run;
    std::map<FileId, std::span<Finding>> findings = by_file(run.findings);
    for (const auto& entry : findings) {
      const FileId file = entry.first;
      if (!job.workspace().is_listed(file) || only.value_or(file) != file) continue;
      fixers.try_emplace(file, run.files[file].source, job.settings());
    }
    has_changed = false;
    for (auto& [file, fixer] : fixers) {
      auto bytes = fixer.advance({run.files[file].source, run.tallies[file], findings[file]});
      if (!bytes) continue;
      job.workspace().replace(file, std::move(bytes));
      has_changed = true;
    }
    if (has_changed) outcome = job.check();
  }

  std::vector<Change> changes;
  for (const auto& [file, fixer] : fixers) {
    const workspace::File& fixed = outcome.run.files[file];
    if (!fixer.failure().empty()) {
      outcome.run.failures.emplace_back(
          workspace::FileError("fix", fixed.path, fixer.failure()).what());
    }
    if (fixer.fixes() == 0) continue;
    changes.push_back(
        {file, fixed.path, std::string(fixer.original().bytes()), fixer.result(), fixer.fixes()});
  }
  return changes;
}

}  // namespace schemacheck::fixes
