#pragma once

#include <memory>
#include <vector>

#include "checker/run.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::checker {

class Sources;

/// Checks one project, again and again. After a change of the workspace, a run redoes only what
/// depends on it. One thread at a time may use a Checker.
class Checker {
 public:
  Checker(std::vector<Input> inputs, settings::Settings settings);
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  /// Changing the workspace invalidates the latest run.
  [[nodiscard]] workspace::Workspace& workspace() { return workspace_; }
  [[nodiscard]] const settings::Settings& settings() const { return settings_; }

  /// Parses, and applies the selected rules and the suppression comments.
  Run check(const Progress& progress = {});
  /// Keeps every schema that parses. The findings are those that keep an operator from being read,
  /// and that no comment suppresses.
  /// The analyses of kernels consult the registries, so `show` asks for them.
  Run load(const Progress& progress = {}, bool with_registries = false);

 private:
  settings::Settings settings_;
  workspace::Workspace workspace_;
  std::unique_ptr<Sources> sources_;
};

}  // namespace schemacheck::checker
