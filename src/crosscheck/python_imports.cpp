#include "crosscheck/python_imports.hpp"

#include <algorithm>
#include <iterator>

namespace schemacheck::crosscheck {
namespace {

std::string reversed_path(std::string_view path) {
  return std::string(path.rbegin(), path.rend()) + '/';
}

}  // namespace

PythonModules::PythonModules(const std::vector<File>& files) : files_(files) {
  for (support::FileId id = 0; id < files.size(); ++id) {
    std::string_view path = files[id].path;
    if (!path.ends_with(".py")) continue;
    path.remove_suffix(
        std::string_view(path.ends_with("/__init__.py") ? "/__init__.py" : ".py").size());
    by_reversed_path_.emplace(reversed_path(path), id);
  }
}

std::optional<support::FileId> PythonModules::find(support::FileId importer,
                                                   std::string_view module) const {
  const std::size_t dots = module.find_first_not_of('.');
  if (dots == std::string_view::npos) return std::nullopt;
  std::string path(module.substr(dots));
  std::replace(path.begin(), path.end(), '.', '/');
  // A single name, such as `utils`, is certain only beside the importer.
  const std::size_t levels = dots == 0 && path == module ? 1 : dots;
  if (levels > 0) {
    std::string_view folder = files_[importer].path;
    for (std::size_t level = 0; level < levels; ++level) {
      if (folder.empty()) return std::nullopt;
      folder.remove_suffix(1);
      folder = folder.substr(0, folder.rfind('/') + 1);
    }
    const auto found = by_reversed_path_.find(reversed_path(path.insert(0, folder)));
    return found == by_reversed_path_.end() ? std::nullopt : std::optional(found->second);
  }
  const std::string suffix = reversed_path(path);
  const auto fits = [&](auto entry) {
    return entry != by_reversed_path_.end() && entry->first.starts_with(suffix);
  };
  const auto first = by_reversed_path_.lower_bound(suffix);
  return fits(first) && !fits(std::next(first)) ? std::optional(first->second) : std::nullopt;
}

}  // namespace schemacheck::crosscheck
