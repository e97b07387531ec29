#include "fixes/fixes.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

namespace schemacheck::fixes {
namespace {

using support::FileId;
using support::Finding;

constexpr int max_passes = 100;

std::span<const Finding> findings_in(const checker::Run& run, FileId file) {
  const auto first_from = [&](FileId from) {
    return std::partition_point(run.findings.begin(), run.findings.end(),
                                [&](const Finding& finding) { return finding.file < from; });
  };
  return {first_from(file), first_from(file + 1)};
}

std::size_t count_errors(std::span<const Finding> findings) {
  return std::count_if(findings.begin(), findings.end(), [](const Finding& finding) {
    return finding.diagnostic.severity == Severity::Error;
  });
}

/// One pass over one file, and what must be true after it.
struct Pass {
  FileId file = 0;
  std::vector<Edit> edits{};
  std::size_t fixes = 0;
  std::size_t parsed_before = 0;
  std::size_t errors_before = 0;
};

/// Takes fixes that do not touch each other. The others get their turn in a later pass.
Pass plan_pass(const checker::Run& run, FileId file, const settings::Settings& settings) {
  const std::span<const Finding> findings = findings_in(run, file);
  std::vector<const Fix*> candidates;
  for (const Finding& finding : findings) {
    const std::optional<Fix>& fix = finding.diagnostic.fix;
    if (fix && is_applicable(finding.diagnostic, settings)) candidates.push_back(&*fix);
  }
  std::stable_sort(candidates.begin(), candidates.end(), [](const Fix* a, const Fix* b) {
    return a->edits.front().span.begin < b->edits.front().span.begin;
  });
  Pass pass{.file = file,
            .parsed_before = run.tallies[file].parsed,
            .errors_before = count_errors(findings)};
  for (const Fix* fix : candidates) {
    if (!pass.edits.empty() && fix->edits.front().span.begin <= pass.edits.back().span.end) {
      continue;
    }
    pass.edits.insert(pass.edits.end(), fix->edits.begin(), fix->edits.end());
    ++pass.fixes;
  }
  return pass;
}

/// Mending a syntax error may bring hidden errors to light. Nothing else that is safe may add one.
bool did_harm(const Pass& pass, const checker::Run& after, bool had_syntax_errors,
              const settings::Settings& settings) {
  if (after.tallies[pass.file].parsed < pass.parsed_before) return true;
  return !had_syntax_errors && !settings.unsafe_fixes &&
         count_errors(findings_in(after, pass.file)) > pass.errors_before;
}

class Settler {
 public:
  Settler(std::vector<checker::Input> inputs, checker::Run run, const settings::Settings& settings)
      : inputs_(std::move(inputs)), settings_(settings), outcome_{{}, std::move(run), {}} {
    // What came through a pipe cannot be read again.
    for (FileId file = 0; file < inputs_.size(); ++file) {
      if (inputs_[file].file.is_named && outcome_.run.tallies[file].was_read) {
        inputs_[file].bytes = outcome_.run.files[file].source.bytes();
      }
    }
  }

  Outcome settle() && {
    for (int number = 1; make_pass(number > max_passes); ++number) {
    }
    for (auto& entry : changes_) {
      Change& change = entry.second;
      // Not from the run, which drops the text of a file that it has nothing to say about.
      change.after = std::move(inputs_[change.file].bytes).value_or(change.before);
      if (change.after != change.before) outcome_.changes.push_back(std::move(change));
    }
    return std::move(outcome_);
  }

 private:
  /// Gives false once nothing is left to do.
  bool make_pass(bool is_one_too_many) {
    checker::Run& run = outcome_.run;
    std::vector<Pass> passes;
    std::vector<bool> had_syntax_errors(inputs_.size());
    for (FileId file = 0; file < inputs_.size(); ++file) {
      Pass pass = plan_pass(run, file, settings_);
      if (pass.fixes == 0 || abandoned_.contains(file)) continue;
      had_syntax_errors[file] = run.tallies[file].parsed < run.tallies[file].schemas;
      apply(pass);
      if (is_one_too_many) abandon(file, "its fixes do not settle");
      passes.push_back(std::move(pass));
    }
    if (passes.empty()) return false;

    run = checker::check(inputs_, settings_);
    const std::size_t abandoned_before = abandoned_.size();
    for (const Pass& pass : passes) {
      if (!is_one_too_many && did_harm(pass, run, had_syntax_errors[pass.file], settings_)) {
        abandon(pass.file, "a fix would add an error");
      }
    }
    if (abandoned_.size() > abandoned_before) run = checker::check(inputs_, settings_);
    return true;
  }

  void apply(const Pass& pass) {
    const workspace::Source& source = outcome_.run.files[pass.file].source;
    const auto [entry, is_first] = changes_.try_emplace(pass.file);
    if (is_first) entry->second = {pass.file, std::string(source.bytes()), {}};
    entry->second.fixes += pass.fixes;
    inputs_[pass.file].bytes = source.edited(pass.edits);
  }

  void abandon(FileId file, std::string_view reason) {
    outcome_.failures.push_back(
        fmt::format("cannot fix {}: {}, so it is left as it was", inputs_[file].file.path, reason));
    inputs_[file].bytes = std::move(changes_[file].before);
    changes_.erase(file);
    abandoned_.insert(file);
  }

  std::vector<checker::Input> inputs_;
  const settings::Settings& settings_;
  Outcome outcome_;
  std::map<FileId, Change> changes_;
  std::set<FileId> abandoned_;
};

}  // namespace

bool is_applicable(const Diagnostic& diagnostic, const settings::Settings& settings) {
  return diagnostic.fix && !diagnostic.fix->edits.empty() &&
         (diagnostic.fix->safe || settings.unsafe_fixes);
}

Outcome settle(std::vector<checker::Input> inputs, checker::Run run,
               const settings::Settings& settings) {
  return Settler(std::move(inputs), std::move(run), settings).settle();
}

}  // namespace schemacheck::fixes
