#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "project/build_names.hpp"
#include "project/operator.hpp"

namespace schemacheck::project {

/// Gives a name to the namespaces that come from the build. What the settings and the build files
/// do not state is taken from the project's own callers, where they plainly agree.
class Namespaces {
 public:
  Namespaces(std::span<const Sourced<registration::Facts>> units, const BuildNames& stated,
             const Layout& layout);

  [[nodiscard]] Namespace resolve(FileId unit, const registration::LibraryNamespace& library) const;
  /// Each names a build file that was needed and cannot be parsed.
  [[nodiscard]] const std::set<std::string>& failures() const { return failures_; }

 private:
  /// The namespaces that are seen with each operator name.
  using Sightings = std::map<std::string, std::set<std::string>, std::less<>>;
  /// The operator names of one file, for each template such as `{TORCH_EXTENSION_NAME}_cache`.
  using NamesByTemplate = std::map<std::string_view, std::set<std::string>>;

  void take_stated(const Sourced<registration::Facts>& unit);
  [[nodiscard]] Sightings called_names(std::span<const Sourced<registration::Facts>> units) const;
  [[nodiscard]] Sightings defined_names(std::span<const Sourced<registration::Facts>> units) const;
  void infer(FileId unit, const NamesByTemplate& names, const Sightings& sightings);
  [[nodiscard]] std::string value_of(FileId unit, std::string_view macro) const;

  const BuildNames& stated_;
  const Layout& layout_;
  std::set<std::string> failures_;
  std::map<std::pair<FileId, std::string>, std::string> values_;  // by file and macro
  /// The values under which each sub-project defines operators; an empty one for each unknown.
  std::map<std::string_view, std::set<std::string>> defining_;
};

}  // namespace schemacheck::project
