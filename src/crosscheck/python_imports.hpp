#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crosscheck/project.hpp"

namespace schemacheck::crosscheck {

/// Finds the Python file of a run that an import names.
class PythonModules {
 public:
  explicit PythonModules(const std::vector<File>& files);

  /// `module` is such as `pkg.kernels` or `..kernels`. Empty unless exactly one file fits.
  [[nodiscard]] std::optional<support::FileId> find(support::FileId importer,
                                                    std::string_view module) const;

 private:
  const std::vector<File>& files_;
  std::map<std::string, support::FileId> by_reversed_path_;  // of `/pkg/kernels`, to find by suffix
};

}  // namespace schemacheck::crosscheck
