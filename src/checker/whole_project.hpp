#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checker/checker.hpp"
#include "checker/stamp.hpp"

namespace schemacheck::checker {

/// The root of the project that holds `paths`, unless they name that root itself. It is the nearest
/// git checkout or folder of the settings, or else of a build, or else the current folder.
std::optional<std::string> root_of_larger_project(const std::vector<std::string>& paths,
                                                  const settings::Settings& settings);

/// The folder of a baseline, if it holds the files of the run and nothing else marks a root there.
std::optional<std::string> root_by_baseline(const std::string& folder, const Run& run,
                                            const settings::Settings& settings);

/// The project around a run over some of its files. It is read only when a result depends on it.
class WholeProject {
 public:
  /// `settings` must outlive it.
  WholeProject(std::string root, const settings::Settings& settings)
      : root_(std::move(root)), settings_(settings) {}

  /// Checks all of it, with the texts that `part` has. Nothing if `part` lacks no source file.
  /// The result is valid until the next call.
  std::optional<Run> check(const Run& part);
  /// Checks the whole project for each finding of `part` that depends on other files, and keeps
  /// only those that it confirms.
  void confirm(Run& part);
  /// Forgets what it has read if any of that has changed on disk, and says whether it did.
  bool forget_if_stale();

 private:
  /// Lists the project's source files, by real path.
  [[nodiscard]] std::map<std::string, Input> list() const;

  std::string root_;
  const settings::Settings& settings_;
  std::unique_ptr<Checker> checker_;
  std::map<std::string, std::optional<Stamp>> stamps_;  // none where the part gave the text
};

}  // namespace schemacheck::checker
