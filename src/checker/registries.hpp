#pragma once

#include <string>
#include <vector>

#include <optional>
#include "checker/run.hpp"
#include "project/model.hpp"

namespace schemacheck::checker {

/// The file or folder that a value of `registry` stands for. Empty for `installed` if the active
/// environment has no PyTorch.
std::optional<std::string> path_of_registry(const std::string& name);

/// The operators that the `registry` setting names. They are read, never run.
class Registries {
 public:
  explicit Registries(const settings::Settings& settings);

  [[nodiscard]] const project::Registry& contents() const { return contents_; }
  /// Each names a registry that is missing, unreadable or empty.
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

 private:
  void add(const std::string& name, const settings::Settings& settings);
  void add_operators(const Run& run);
  void fail(std::string_view name, std::string_view cause);

  std::vector<Run> runs_;  // own the schemas
  project::Registry contents_;
  std::vector<std::string> failures_;
};

}  // namespace schemacheck::checker
