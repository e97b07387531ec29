#include "checker/job.hpp"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "checker/shared_text.hpp"
#include "support/counted.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {

Summary::Summary(const Run& run)
    : skipped(run.skipped.size()), autograd_functions(run.coverage.autograd_functions) {
  for (const FileCounts& tally : run.tallies) {
    files += tally.was_read ? 1 : 0;
    schemas += tally.schemas;
  }
  for (const support::Finding& finding : run.findings) {
    const Severity severity = finding.diagnostic.severity;
    ++(severity == Severity::Error ? errors : severity == Severity::Warning ? warnings : notes);
  }
}

bool Outcome::fails(const settings::Settings& settings) const {
  const Summary summary(run);
  return summary.errors > 0 || (is_check && settings.fails_on_warnings() && summary.warnings > 0);
}

void Outcome::add_failures(const std::vector<std::string>& failures) {
  for (const std::string& failure : failures) {
    if (std::ranges::count(run.failures, failure) == 0) run.failures.push_back(failure);
  }
}

Job::Job(workspace::Listing listing, const settings::Settings& settings)
    : listing_failures_(std::move(listing.failures)),
      checker_(std::move(listing.inputs), settings),
      ignoring_(settings.root) {
  workspace().take_neighbours_from(std::move(listing.neighbours));
  if (listing.project_root) whole_.emplace(*listing.project_root, checker_.settings());
  for (const auto& entry : settings.per_file_ignores) ignoring_.add(entry.first);
}

Outcome Job::check(const Progress& progress) {
  if (settings().baseline.empty()) return {check_all(progress)};
  const Baseline& known = baseline();
  Outcome outcome{check_all(progress)};
  outcome.baseline = known.filter(outcome.run, scope_of(outcome.run));
  return outcome;
}

Outcome Job::load(const Progress& progress, bool with_registries) {
  Outcome outcome{.run = checker_.load(progress, with_registries), .is_check = false};
  add_failures(outcome.run);
  ignore_per_file(outcome.run);
  return outcome;
}

void Job::hide_known(Run& run) {
  if (!settings().baseline.empty() && !run.findings.empty()) baseline().filter(run, {RuleSet()});
}

Outcome Job::write_baseline(const std::string& path, const Progress& progress) {
  Baseline written(path, read_replaced_baseline(path));
  Outcome outcome{check_all(progress)};
  written.record(outcome.run, scope_of(outcome.run));
  workspace::write_file(path, print_baseline(written.counts()));
  outcome.baseline = written.filter(outcome.run, scope_of(outcome.run));
  outcome.baseline->is_new = true;
  return outcome;
}

Outcome Job::prune_baseline(const Progress& progress) {
  if (settings().baseline.empty())
    throw std::runtime_error("`--prune-baseline` needs `--baseline`");
  Baseline& known = baseline();
  Outcome outcome{check_all(progress)};
  const Baseline::Counts before = known.counts();
  const std::size_t pruned = known.prune(outcome.run, scope_of(outcome.run));
  if (known.counts() != before)
    workspace::write_file(settings().baseline, print_baseline(known.counts()));
  outcome.baseline = known.filter(outcome.run, scope_of(outcome.run));
  outcome.baseline->pruned = pruned;
  return outcome;
}

Run Job::check_all(const Progress& progress) {
  Run run = checker_.check(progress);
  add_failures(run);
  ignore_per_file(run);
  if (whole_) whole_->confirm(run);
  withhold_fixes_of_shared_text(run);
  return run;
}

void Job::add_failures(Run& run) const {
  run.failures.insert(run.failures.begin(), listing_failures_.begin(), listing_failures_.end());
  run.failures.insert(run.failures.end(), run.build_failures.begin(), run.build_failures.end());
  if (!settings().require_schemas) return;
  if (const Summary summary(run); summary.schemas == 0) {
    run.failures.push_back("`--require-schemas` is set, and no schemas were found in " +
                           support::counted(summary.files, "file"));
  }
}

void Job::ignore_per_file(Run& run) const {
  if (settings().per_file_ignores.empty()) return;
  std::unordered_map<support::FileId, RuleSet> ignored;
  std::erase_if(run.findings, [&](const support::Finding& finding) {
    const auto [entry, is_new] = ignored.try_emplace(finding.file);
    if (is_new) {
      for (const std::size_t pattern : ignoring_.choosing(run.files[finding.file].path)) {
        entry->second.enable(settings().per_file_ignores[pattern].second);
      }
    }
    return entry->second.contains(finding.diagnostic.code);
  });
}

Baseline::Scope Job::scope_of(const Run& run) {
  const auto check_whole = [this, &run](const std::string& folder) -> std::optional<Run> {
    if (whole_) return whole_->check(run);
    const std::optional<std::string> root = root_by_baseline(folder, run, settings());
    return root ? around_baseline_.emplace(*root, settings()).check(run) : std::nullopt;
  };
  return {settings().rules, !run.failures.empty() || !settings().exclude.empty(), check_whole};
}

Baseline& Job::baseline() {
  const std::string& path = settings().baseline;
  return baseline_ ? *baseline_ : baseline_.emplace(path, read_baseline(path));
}

}  // namespace schemacheck::checker
