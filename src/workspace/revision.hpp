#pragma once

#include <string>
#include <vector>

#include "workspace/listing.hpp"

namespace schemacheck::workspace {

struct Versions {
  Listing before;
  Listing after;
};

/// What `paths` held at a git revision, and what git sees there now. An old file that the work tree
/// still has unchanged comes without bytes. Throws `std::runtime_error` if there is no repository,
/// or if `ref` is unknown.
Versions read_versions(const std::string& ref, const std::vector<std::string>& paths,
                       const WalkOptions& options);

}  // namespace schemacheck::workspace
