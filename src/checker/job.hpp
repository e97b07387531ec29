#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checker/baseline.hpp"
#include "checker/checker.hpp"
#include "checker/whole_project.hpp"
#include "workspace/listing.hpp"
#include "workspace/path_patterns.hpp"

namespace schemacheck::checker {

struct Summary {
  explicit Summary(const Run& run);

  std::size_t files = 0;
  std::size_t schemas = 0;
  std::size_t skipped = 0;
  std::size_t autograd_functions = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t notes = 0;
};

/// A run as a front end reports it. It is valid until its job changes or runs again.
struct Outcome {
  Run run;  // with all the reasons for exit status 2 among its failures
  std::optional<BaselineUse> baseline{};
  bool is_check = true;  // false after `load`

  /// Whether the findings give exit status 1.
  [[nodiscard]] bool fails(const settings::Settings& settings) const;
  /// Adds those that it lacks.
  void add_failures(const std::vector<std::string>& failures);
};

/// A Checker with the settings that choose among its findings: `per-file-ignores`, `baseline` and
/// `require-schemas`. Each run throws `workspace::FileError` for a baseline that it cannot use.
class Job {
 public:
  Job(workspace::Listing listing, const settings::Settings& settings);

  [[nodiscard]] workspace::Workspace& workspace() { return checker_.workspace(); }
  [[nodiscard]] const settings::Settings& settings() const { return checker_.settings(); }
  /// Null unless the files may be only a part of a project.
  [[nodiscard]] WholeProject* whole() { return whole_ ? &*whole_ : nullptr; }

  Outcome check(const Progress& progress = {});
  /// For `list` and `fmt`, and with the registries for `show`.
  Outcome load(const Progress& progress = {}, bool with_registries = false);

  /// Removes from a run of `load` the findings that the baseline knows.
  void hide_known(Run& run);

  /// Checks, and stores the findings in the file `path`.
  Outcome write_baseline(const std::string& path, const Progress& progress = {});
  /// Checks, and removes the stale entries from the settings' baseline.
  Outcome prune_baseline(const Progress& progress = {});

 private:
  /// Checks without applying the baseline.
  Run check_all(const Progress& progress);
  void add_failures(Run& run) const;
  void ignore_per_file(Run& run) const;
  Baseline& baseline();
  Baseline::Scope scope_of(const Run& run);

  std::vector<std::string> listing_failures_;
  Checker checker_;
  std::optional<WholeProject> whole_;
  std::optional<WholeProject>
      around_baseline_;  // without `whole_`, this tells which entries are stale
  workspace::PathPatterns ignoring_;
  std::optional<Baseline> baseline_;
};

}  // namespace schemacheck::checker
