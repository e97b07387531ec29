#include "workspace/walker.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <utility>

#include "workspace/io.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::workspace {
namespace {

/// Folders that hold no source of the project's own.
constexpr auto foreign_folders =
    std::to_array<std::string_view>({".git",          ".hg",
                                     ".svn",          ".jj",
                                     ".sl",           ".venv",
                                     ".tox",          ".nox",
                                     ".eggs",         ".pixi",
                                     ".mypy_cache",   ".pytest_cache",
                                     ".ruff_cache",   ".ipynb_checkpoints",
                                     "__pycache__",   "__pypackages__",
                                     "site-packages", "dist-packages",
                                     "node_modules",  "CMakeFiles"});
/// Entries that mark their folder as a Python environment or a cache, whatever its name.
constexpr auto foreign_folder_marks =
    std::to_array<std::string_view>({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"});

void add_failure(std::string_view path, WalkFindings& found) {
  found.errors.emplace_back(FileError("read", path.empty() ? "." : path, errno).what());
}

unsigned char entry_type_of(int folder, const char* path, int flags) {
  struct stat status {};
  if (::fstatat(folder, path, &status, flags) != 0) return DT_UNKNOWN;
  return static_cast<unsigned char>(IFTODT(status.st_mode));
}

std::optional<std::vector<FolderEntry>> list_folder(const std::string& path) {
  const auto close = [](DIR* open) { ::closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> folder(::opendir(path.empty() ? "." : path.c_str()));
  if (!folder) return std::nullopt;
  std::vector<FolderEntry> entries;
  while (const dirent* entry = ::readdir(folder.get())) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    unsigned char type = entry->d_type;
    if (type == DT_UNKNOWN) {
      type = entry_type_of(::dirfd(folder.get()), entry->d_name, AT_SYMLINK_NOFOLLOW);
    }
    entries.push_back({std::string(name), type});
  }
  return entries;
}

bool has_entry(const std::vector<FolderEntry>& entries, std::string_view name) {
  return std::any_of(entries.begin(), entries.end(),
                     [&](const FolderEntry& entry) { return entry.name == name; });
}

/// A clone or a linked work tree among tracked files. A folder of nothing but clones is read.
bool is_stray_repository(const PendingFolder& folder) {
  const std::vector<std::string_view> names = split_path(folder.real);
  if (!folder.checkout || names.size() == folder.named_depth) return false;
  const std::string_view named(folder.real.data(), names[folder.named_depth].data() - 1);
  return !folder.checkout->has(folder.real) && folder.checkout->has(named);
}

bool is_tracked(const PendingFolder& folder, const FolderEntry& entry, WalkFindings& found) {
  if (!folder.checkout) return false;
  if (folder.checkout->has(folder.real + '/' + entry.name)) return true;
  if (!folder.checkout->failure().empty()) found.errors.push_back(folder.checkout->failure());
  return false;
}

bool is_of_interest(const FolderEntry& entry) {
  if (entry.type != DT_DIR) return language_of(entry.name).has_value();
  return std::find(foreign_folders.begin(), foreign_folders.end(), entry.name) ==
         foreign_folders.end();
}

/// Links to folders are not followed, so no walk can loop or leave its tree.
void add_entry(const PendingFolder& folder, const FolderEntry& entry, bool keeps_only_known,
               WalkFindings& found) {
  std::string shown = folder.shown + entry.name;
  std::string real = folder.real + '/' + entry.name;
  if (entry.type == DT_DIR) {
    return found.folders.push_back({shown + '/', std::move(real), folder.named_depth,
                                    folder.ignored, folder.checkout, keeps_only_known});
  }
  const bool is_link = entry.type == DT_LNK;
  if ((is_link ? entry_type_of(AT_FDCWD, shown.c_str(), 0) : entry.type) != DT_REG) return;
  if (is_link) real = real_path(shown);
  const Language language = language_of(entry.name).value_or(Language::List);
  found.files.push_back({{std::move(shown), language}, std::move(real), is_link});
}

}  // namespace

Walker::Walker(const WalkOptions& options) : options_(options) {
  for (const auto& [patterns, base] : options.exclude) {
    if (patterns.empty()) continue;
    Excluded& added = excluded_.emplace_back();
    const std::string real = real_path(base);
    for (const std::string_view name : split_path(real)) added.base.emplace_back(name);
    for (const std::string_view pattern : patterns) {
      added.rules.add(pattern.substr(pattern.starts_with("./") ? 1 : 0));
    }
  }
}

void Walker::add_named(const std::string& path, WalkFindings& found) const {
  if (path == "-") return found.files.push_back({{path, Language::List, true}, path});
  const unsigned char type = entry_type_of(AT_FDCWD, path.c_str(), 0);
  if (type == DT_UNKNOWN) return add_failure(path.empty() ? "\"\"" : path, found);
  if (type == DT_DIR) return found.folders.push_back(named_folder(path));
  found.files.push_back(
      {{shown_path_of(path, false), language_of_named(path), true}, real_path(path)});
}

PendingFolder Walker::named_folder(const std::string& path) const {
  PendingFolder folder = plain_folder(path);
  if (options_.only) {
    folder.checkout = options_.only;
    folder.keeps_only_known = true;
  } else if (const auto root = Checkout::root_above(folder.real); root && *root != folder.real) {
    const auto checkout = std::make_shared<const Checkout>(*root);
    // Whoever names an ignored folder wants it read.
    if (auto inherited = IgnoreChain::above(folder.real, *root, checkout->exclude_file())) {
      folder.ignored = std::move(*inherited);
      folder.checkout = checkout;
      folder.keeps_only_known = options_.tracked_only;
    }
  }
  return folder;
}

PendingFolder Walker::plain_folder(const std::string& path) {
  const std::string real = real_path(path);
  return {shown_path_of(path, true), real, split_path(real).size()};
}

void Walker::visit(PendingFolder folder, WalkFindings& found) const {
  const auto entries = list_folder(folder.shown);
  if (!entries) return add_failure(folder.shown, found);
  if (has_entry(*entries, ".git") && !options_.only) {
    if (is_stray_repository(folder)) return;
    folder.checkout = std::make_shared<const Checkout>(folder.real);
    folder.ignored = IgnoreChain::of_repository(folder.real, folder.checkout->exclude_file());
    folder.keeps_only_known = options_.tracked_only;
  }
  if (has_entry(*entries, ".gitignore") && !folder.keeps_only_known) {
    folder.ignored = folder.ignored.entering(folder.real);
  }
  visit(folder, *entries, found);
}

void Walker::visit(const PendingFolder& folder, const std::vector<FolderEntry>& entries,
                   WalkFindings& found) const {
  std::vector<std::string_view> names = split_path(folder.real);
  if (names.size() > folder.named_depth &&
      std::any_of(foreign_folder_marks.begin(), foreign_folder_marks.end(),
                  [&](std::string_view mark) { return has_entry(entries, mark); })) {
    return;
  }
  names.emplace_back();
  for (const FolderEntry& entry : entries) {
    if (!is_of_interest(entry)) continue;
    names.back() = entry.name;
    const bool is_folder = entry.type == DT_DIR;
    if (is_excluded(names, folder.named_depth, is_folder)) continue;
    const bool must_be_known = folder.keeps_only_known || folder.ignored.ignores(names, is_folder);
    if (!must_be_known || is_tracked(folder, entry, found)) {
      add_entry(folder, entry, must_be_known, found);
    }
  }
}

bool Walker::is_excluded(std::span<const std::string_view> path, std::size_t named_depth,
                         bool is_folder) const {
  for (const auto& [base, rules] : excluded_) {
    const bool is_below_base =
        path.size() > base.size() && std::equal(base.begin(), base.end(), path.begin());
    const IgnoreRules::Verdict verdict =
        rules.match(path.subspan(is_below_base ? base.size() : named_depth), is_folder);
    if (verdict != IgnoreRules::Verdict::Unmatched) {
      return verdict == IgnoreRules::Verdict::Ignored;
    }
  }
  return false;
}

}  // namespace schemacheck::workspace
