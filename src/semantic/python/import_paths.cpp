#include "semantic/python/import_paths.hpp"

#include <algorithm>

#include "support/paths.hpp"
#include "support/search.hpp"

namespace schemacheck::semantic::python {
namespace {

using support::file_name_of;

/// Of the dots before an import, and of the folders searched above a file.
constexpr unsigned max_package_depth = 32;

std::string joined(std::string_view left, char separator, std::string_view right) {
  std::string whole(left);
  if (!left.empty() && !right.empty() && left.back() != separator) whole += separator;
  return whole += right;
}

/// The current folder is empty, and `/` is its own parent.
std::string parent_folder(std::string_view path) {
  if (path.empty() || file_name_of(path) == "..") return joined(path, '/', "..");
  const std::size_t slash = path.rfind('/');
  return std::string(
      slash == std::string_view::npos ? "" : path.substr(0, std::max<std::size_t>(slash, 1)));
}

bool is_outermost(std::string_view folder) {
  return file_name_of(folder).empty() || file_name_of(folder) == "..";
}

/// The first name of a dotted one, and the rest.
std::pair<std::string_view, std::string_view> split_first(std::string_view dotted) {
  const std::string_view first = dotted.substr(0, dotted.find('.'));
  return {first, dotted.substr(std::min(dotted.size(), first.size() + 1))};
}

}  // namespace

// A file of the tree with such a name is far more often a namesake than the real thing.
bool is_always_external(std::string_view dotted) {
  static const support::WordSet names(
      "torch triton numpy __future__ abc builtins collections contextlib copy dataclasses enum "
      "functools importlib inspect itertools json logging math operator os pathlib pytest random "
      "re sys time types typing typing_extensions unittest warnings");
  return names.contains(split_first(dotted).first);
}

ImportPaths::ImportPaths(const support::Snapshot& snapshot)
    : snapshot_(snapshot),
      layout_(snapshot.clock(), [this] { return survey(); }),
      places_(snapshot.clock(), [this](const std::string& path) { return look_at(path); }),
      roots_(snapshot.clock(), [this](const std::string& folder) { return roots_above(folder); }),
      homes_(snapshot.clock(), [this](FileId file) { return home_of(file); }),
      extends_path_(snapshot.clock(),
                    [this](FileId file) {
                      return support::search(snapshot_.text(file), "sys.path") !=
                             std::string_view::npos;
                    }),
      absolute_(snapshot.clock(), [this](const std::string& key) {
        const std::size_t space = key.rfind(' ');
        return find_absolute(key.substr(0, space), std::string_view(key).substr(space + 1));
      }) {}

ImportPaths::Layout ImportPaths::survey() const {
  Layout layout;
  std::optional<std::string_view> shown_folder;
  std::string folder;
  for (const FileId file : snapshot_.files()) {
    const std::string_view path = snapshot_.path(file);
    if (shown_folder != support::folder_of(path)) {
      folder = parent_folder(support::plain_path(path));
      if (!shown_folder) layout.common = folder;
      shown_folder = support::folder_of(path);
      while (!is_outermost(layout.common) && folder != layout.common &&
             !folder.starts_with(layout.common + '/')) {
        layout.common = parent_folder(layout.common);
      }
    }
    if (snapshot_.language(file) != support::Language::Python) continue;
    for (std::string outer = folder; layout.folders.insert(outer).second && !is_outermost(outer);)
      outer = parent_folder(outer);
    const std::string_view name = file_name_of(path);
    layout.modules.emplace_back(
        word_of(name == "__init__.py" ? file_name_of(folder) : name.substr(0, name.rfind('.'))),
        file);
  }
  std::ranges::sort(layout.modules);
  return layout;
}

std::string ImportPaths::module_path(FileId file) const {
  const std::string path = support::plain_path(snapshot_.path(file));
  return file_name_of(path) == "__init__.py" ? parent_folder(path)
                                             : path.substr(0, path.rfind('.'));
}

ImportPaths::Place ImportPaths::look_at(const std::string& path) const {
  if (const auto file = snapshot_.find(joined(path, '/', "__init__.py"))) return {file, true};
  if (const auto file = is_outermost(path) ? std::nullopt : snapshot_.find(path + ".py"))
    return {file, false};
  return {std::nullopt, layout_.get().folders.contains(path)};
}

bool ImportPaths::is_package(std::string_view folder) const {
  return places_.get(std::string(folder)).is_package();
}

/// Whether Python may look for top-level names there. A folder right inside a package only lacks
/// its `__init__.py`.
bool ImportPaths::is_root(std::string_view folder) const {
  return !is_package(folder) &&
         (folder == layout_.get().common || !is_package(parent_folder(folder)));
}

/// The nearest first.
std::vector<std::string> ImportPaths::roots_above(std::string folder) const {
  std::vector<std::string> roots;
  bool is_inside = true;
  for (unsigned depth = 0; depth < max_package_depth; ++depth, folder = parent_folder(folder)) {
    if (is_root(folder)) roots.push_back(folder);
    is_inside = is_inside && folder != layout_.get().common && !is_outermost(folder);
    if (!is_inside && !is_package(folder)) break;
  }
  return roots;
}

ImportPaths::Home ImportPaths::home_of(FileId file) const {
  const std::string folder = parent_folder(support::plain_path(snapshot_.path(file)));
  const std::vector<std::string>& roots = roots_.get(folder);
  return {folder, roots.empty() ? folder : roots.front()};
}

/// Whether a project would install the module under its bare name.
bool ImportPaths::is_installed(const std::string& path) const {
  const std::string root = parent_folder(path);
  return (is_package(path) || file_name_of(root) == "src") && is_root(root);
}

std::string ImportPaths::package_name(std::string folder) const {
  std::string name;
  for (; !is_outermost(folder) && !is_root(folder); folder = parent_folder(folder)) {
    name = joined(file_name_of(folder), '.', name);
  }
  return name;
}

/// `External` if nothing is there.
Symbol ImportPaths::module_at(std::string path, std::string dotted) const {
  const Place& place = places_.get(path);
  if (!place.file && !place.is_folder)
    return {.is = Symbol::Is::External, .dotted = std::move(dotted)};
  return {.is = Symbol::Is::Module,
          .dotted = std::move(dotted),
          .path = std::move(path),
          .file = place.file};
}

Symbol ImportPaths::submodule(const Symbol& package, std::string_view name) const {
  if (package.file && file_name_of(snapshot_.path(*package.file)) != "__init__.py") return {};
  Symbol found = module_at(joined(package.path, '/', name), joined(package.dotted, '.', name));
  found.is_generated = found.is == Symbol::Is::External;
  return found;
}

Symbol ImportPaths::descend(Symbol package, std::string_view dotted) const {
  while (!dotted.empty() && package.is == Symbol::Is::Module) {
    const auto [name, rest] = split_first(dotted);
    dotted = rest;
    package = submodule(package, name);
  }
  if (package.is == Symbol::Is::External) package.dotted = joined(package.dotted, '.', dotted);
  return package;
}

/// Where the whole tree is the package `top`, with or without an `__init__.py`.
Symbol ImportPaths::find_in_common(std::string_view top, std::string_view rest) const {
  const std::string& common = layout_.get().common;
  Symbol found = descend(module_at(common, std::string(top)), rest);
  if (found.is != Symbol::Is::Module) return {};
  // The path of the current folder does not hold its name, but the same file is found by it.
  const std::string by_name = joined(joined("..", '/', top), '/', found.path);
  const bool is_named =
      common.empty() ? places_.get(by_name).file.has_value() : file_name_of(common) == top;
  return is_named ? found : Symbol();
}

/// Of several modules with one name, the importer means the nearest, if any is nearest.
Symbol ImportPaths::find_nearest(const std::string& folder, std::string_view dotted,
                                 bool must_be_installed) const {
  const auto [top, rest] = split_first(dotted);
  const auto& modules = layout_.get().modules;
  std::vector<std::string> paths;
  for (auto named = std::ranges::lower_bound(modules, std::pair(word_of(top), FileId{0}));
       named != modules.end() && named->first == word_of(top); ++named) {
    std::string path = module_path(named->second);
    if (file_name_of(path) == top && (!must_be_installed || is_installed(path)))
      paths.push_back(std::move(path));
  }
  const auto nearness = [&](const std::string& path) {
    return support::common_folder(path + '/', folder + '/').size();
  };
  const auto nearest = std::ranges::max_element(paths, {}, nearness);
  if (nearest == paths.end() || std::ranges::count(paths, nearness(*nearest), nearness) > 1)
    return {};
  return descend(module_at(*nearest, std::string(top)), rest);
}

Symbol ImportPaths::find_absolute(const std::string& folder, std::string_view dotted) const {
  const auto [top, rest] = split_first(dotted);
  Symbol in_common = find_in_common(top, rest);
  Symbol plain_folder;  // counts only if no package has the name, as in Python
  for (const std::string& root : roots_.get(folder)) {
    if (root == ".." && in_common.is == Symbol::Is::Module) break;
    Symbol found = module_at(joined(root, '/', top), std::string(top));
    if (found.file) return descend(std::move(found), rest);
    if (found.is == Symbol::Is::Module && plain_folder.is != Symbol::Is::Module) {
      plain_folder = descend(std::move(found), rest);
    }
  }
  Symbol installed = find_nearest(folder, dotted, true);
  for (Symbol* found : {&installed, &in_common, &plain_folder}) {
    if (found->is == Symbol::Is::Module) return std::move(*found);
  }
  return installed;
}

Symbol ImportPaths::find(FileId from, unsigned level, std::string_view dotted) const {
  if (level > max_package_depth) return {};
  if (level == 0) {
    if (!is_always_external(dotted)) {
      const Home& home = homes_.get(from);
      Symbol found = absolute_.get(home.root + ' ' + std::string(dotted));
      if (found.is == Symbol::Is::Unknown && extends_path_.get(from))
        found = find_nearest(home.folder, dotted, false);
      const bool is_namesake = found.file == from && !is_package(found.path);
      if (found.is != Symbol::Is::Unknown && !is_namesake) return found;
    }
    return {.is = Symbol::Is::External, .dotted = std::string(dotted)};
  }
  std::string folder = homes_.get(from).folder;
  while (--level > 0) folder = parent_folder(folder);
  const Place& place = places_.get(folder);
  return descend({.is = Symbol::Is::Module,
                  .dotted = package_name(folder),
                  .path = folder,
                  .file = place.is_package() ? place.file : std::nullopt},
                 dotted);
}

}  // namespace schemacheck::semantic::python
