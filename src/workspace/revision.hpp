#pragma once

#include <string>
#include <vector>

#include "workspace/input.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::workspace {

/// The files of one version of a project.
struct Version {
  std::vector<Input> inputs;          // sorted, and named as a walk would name them
  std::vector<std::string> failures;  // each names a file that is missing from them, and why
};

struct Versions {
  Version before;
  Version after;
};

/// What `paths` held at a git revision, and what git sees there now. An old file that the work tree
/// still has unchanged comes without bytes. Throws `std::runtime_error` if there is no repository,
/// or if `ref` is unknown.
Versions read_versions(const std::string& ref, const std::vector<std::string>& paths,
                       const WalkOptions& options);

}  // namespace schemacheck::workspace
