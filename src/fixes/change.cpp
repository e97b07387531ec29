#include "fixes/change.hpp"

#include "fixes/unified_diff.hpp"
#include "workspace/paths.hpp"
#include "workspace/source.hpp"

namespace schemacheck::fixes {
namespace {

/// Patch programs refuse absolute paths and links, so the file is named by where it really is.
std::string path_for_patch(const std::string& path) {
  const std::string real = workspace::real_path(path);
  const std::string current = workspace::real_path(".") + '/';
  if (real.starts_with(current)) return real.substr(current.size());
  return path.starts_with('/') ? real : workspace::relative_path(real, workspace::real_path("."));
}

}  // namespace

std::string patch_of(const Change& change) {
  const std::string path = path_for_patch(change.path);
  if (workspace::Encoding::of(change.before).unit_bytes == 1) {
    return unified_diff(path, change.before, change.after);
  }
  return unified_diff(path, workspace::Source(change.before).text(),
                      workspace::Source(change.after).text());
}

}  // namespace schemacheck::fixes
