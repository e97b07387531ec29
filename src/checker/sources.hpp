#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/registries.hpp"
#include "checker/run.hpp"
#include "project/linker.hpp"
#include "project/model.hpp"
#include "registration/cpp/reader.hpp"
#include "registration/python/reader.hpp"
#include "registration/reader.hpp"
#include "workspace/path_patterns.hpp"
#include "workspace/workspace.hpp"

namespace schemacheck::checker {

/// The way from the source files of a workspace to their model, with all that is kept between runs.
class Sources {
 public:
  Sources(workspace::Workspace& workspace, const settings::Settings& settings);

  /// For each file, as it is read.
  void skim(support::FileId file) const;
  /// Replaces the model of the run before. `failures` gains a line for each file that is too much
  /// for the memory, and each registry that cannot be read.
  const project::Model& build_model(bool with_registries, const Progress& progress,
                                    std::vector<std::string>& failures);

 private:
  [[nodiscard]] registration::Reader* reader_of(support::FileId file) const;
  [[nodiscard]] std::vector<project::Sourced<registration::Facts>> read_units(
      const Progress& progress, std::vector<std::string>& failures) const;
  [[nodiscard]] std::string stated_namespace(std::string_view path) const;
  [[nodiscard]] ParseResult parse_schema(support::FileId unit,
                                         const registration::Definition& definition,
                                         TorchRange releases) const;

  workspace::Workspace& workspace_;
  const settings::Settings& settings_;
  models::Models models_;
  registration::Options options_;
  std::unique_ptr<registration::cpp::Reader> cpp_;
  std::unique_ptr<registration::python::Reader> python_;
  std::unique_ptr<registration::Reader> yaml_;
  support::Derived<bool> has_opaque_types_;
  workspace::PathPatterns namespace_patterns_;
  project::Layout layout_;
  project::BuildNames build_names_;
  project::Linker linker_;
  project::Analyses analysis_;
  std::optional<Registries> registries_;
  project::Registry no_registry_;
  std::optional<project::Model> model_;
  bool is_warm_ = false;  // after the first run, when working ahead no longer pays
};

}  // namespace schemacheck::checker
