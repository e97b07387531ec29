#pragma once

#include <string>
#include <vector>

#include "workspace/listing.hpp"

namespace schemacheck::workspace {

struct Versions {
  Listing before{};
  Listing after{};
  std::string old_ref{};
  std::string new_ref{};  // empty for the work tree
};

/// What `paths` hold at the two ends of `range`: `A..B`, or `A...B` for where they parted and B.
/// Without B, as in a plain `A`, the end is what git sees in the work tree. A file that the work
/// tree has unchanged comes without bytes. Throws `std::runtime_error` if there is no repository,
/// or if a ref is unknown.
Versions read_versions(const std::string& range, const std::vector<std::string>& paths,
                       const WalkOptions& options);

}  // namespace schemacheck::workspace
