#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checker/run.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::diff {

/// What some paths of a work tree held at a git revision.
struct Revision {
  std::vector<checker::Input> inputs;   // named as a walk of the work tree would name them
  std::vector<std::string> failures;    // each names a file that git could not give, and why
  std::vector<std::string> present;     // those of the paths that the work tree has
  std::vector<std::string> submodules;  // ending in a slash; their files are not part of it

  [[nodiscard]] bool is_in_submodule(std::string_view path) const;
};

/// Only reads the repository. Throws `std::runtime_error` if there is none, or if `ref` is unknown.
Revision read_revision(const std::string& ref, const std::vector<std::string>& paths,
                       const workspace::WalkOptions& options);

}  // namespace schemacheck::diff
