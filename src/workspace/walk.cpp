#include "workspace/walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <iterator>
#include <map>
#include <memory>
#include <system_error>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "support/parallel.hpp"
#include "workspace/gitignore.hpp"
#include "workspace/gitignore_chain.hpp"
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

struct FolderEntry {
  std::string name;
  unsigned char type = DT_UNKNOWN;
};

struct PendingFolder {
  std::string shown;            // as the user reaches it: empty, or ending in `/`
  std::string real;             // absolute, without links and without a final `/`
  std::size_t named_depth = 0;  // of the folder on the command line that leads here
  IgnoreChain ignored{};
  std::shared_ptr<const Checkout> checkout{};
  bool keeps_only_known = false;  // to the checkout
};

struct WalkedFile {
  FoundFile file;
  std::string real;  // tells that two paths are one file
  bool is_link = false;
};

struct WalkFindings {
  std::vector<PendingFolder> folders;
  std::vector<WalkedFile> files;
  std::vector<std::string> errors;

  void fail(std::string_view path) {
    const std::string cause = std::generic_category().message(errno);
    errors.push_back(fmt::format("cannot read {}: {}", path.empty() ? "." : path, cause));
  }

  void take(WalkFindings& other) {
    std::move(other.folders.begin(), other.folders.end(), std::back_inserter(folders));
    std::move(other.files.begin(), other.files.end(), std::back_inserter(files));
    std::move(other.errors.begin(), other.errors.end(), std::back_inserter(errors));
  }
};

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

class Walker {
 public:
  explicit Walker(const WalkOptions& options)
      : options_(options),
        exclude_base_(real_path(options.exclude_base)),
        exclude_base_names_(split_path(exclude_base_)) {
    for (std::string_view pattern : options.exclude) {
      if (pattern.starts_with("./")) pattern.remove_prefix(1);
      excluded_.add(pattern);
    }
  }

  void add_named(const std::string& path, WalkFindings& found) const {
    if (path == "-") return found.files.push_back({{path, Language::List, true}, path});
    const unsigned char type = entry_type_of(AT_FDCWD, path.c_str(), 0);
    if (type == DT_UNKNOWN) return found.fail(path.empty() ? "\"\"" : path);
    if (type == DT_DIR) return found.folders.push_back(named_folder(path));
    const Language language = language_of(path).value_or(Language::List);
    found.files.push_back({{shown_path_of(path, false), language, true}, real_path(path)});
  }

  [[nodiscard]] PendingFolder named_folder(const std::string& path) const {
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
      }
    }
    return folder;
  }

  static PendingFolder plain_folder(const std::string& path) {
    const std::string real = real_path(path);
    return {shown_path_of(path, true), real, split_path(real).size()};
  }

  void visit(PendingFolder folder, WalkFindings& found) const {
    const auto entries = list_folder(folder.shown);
    if (!entries) return found.fail(folder.shown);
    if (has_entry(*entries, ".git") && !options_.only) {
      if (is_stray_repository(folder)) return;
      folder.checkout = std::make_shared<const Checkout>(folder.real);
      folder.ignored = IgnoreChain::of_repository(folder.real, folder.checkout->exclude_file());
      folder.keeps_only_known = false;
    }
    if (has_entry(*entries, ".gitignore") && !folder.keeps_only_known) {
      folder.ignored = folder.ignored.entering(folder.real);
    }
    visit(folder, *entries, found);
  }

  void visit(const PendingFolder& folder, const std::vector<FolderEntry>& entries,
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
      const bool must_be_known =
          folder.keeps_only_known || folder.ignored.ignores(names, is_folder);
      if (!must_be_known ||
          (folder.checkout && folder.checkout->has(folder.real + '/' + entry.name))) {
        add_entry(folder, entry, must_be_known, found);
      }
    }
  }

 private:
  static bool has_entry(const std::vector<FolderEntry>& entries, std::string_view name) {
    return std::any_of(entries.begin(), entries.end(),
                       [&](const FolderEntry& entry) { return entry.name == name; });
  }

  /// A clone or a linked work tree among tracked files. A folder of nothing but clones is read.
  static bool is_stray_repository(const PendingFolder& folder) {
    const std::vector<std::string_view> names = split_path(folder.real);
    if (!folder.checkout || names.size() == folder.named_depth) return false;
    const std::string_view named(folder.real.data(), names[folder.named_depth].data() - 1);
    return !folder.checkout->has(folder.real) && folder.checkout->has(named);
  }

  static bool is_of_interest(const FolderEntry& entry) {
    if (entry.type != DT_DIR) return language_of(entry.name).has_value();
    return std::find(foreign_folders.begin(), foreign_folders.end(), entry.name) ==
           foreign_folders.end();
  }

  /// Links to folders are not followed, so no walk can loop or leave its tree.
  static void add_entry(const PendingFolder& folder, const FolderEntry& entry,
                        bool keeps_only_known, WalkFindings& found) {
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

  [[nodiscard]] bool is_excluded(std::span<const std::string_view> path, std::size_t named_depth,
                                 bool is_folder) const {
    if (excluded_.empty()) return false;
    const auto& base = exclude_base_names_;
    const bool is_below_base =
        path.size() > base.size() && std::equal(base.begin(), base.end(), path.begin());
    for (const std::size_t depth : {is_below_base ? base.size() : 0, named_depth}) {
      const IgnoreRules::Verdict verdict = excluded_.match(path.subspan(depth), is_folder);
      if (verdict != IgnoreRules::Verdict::Unmatched) {
        return verdict == IgnoreRules::Verdict::Ignored;
      }
    }
    return false;
  }

  const WalkOptions& options_;
  std::string exclude_base_;
  std::vector<std::string_view> exclude_base_names_;
  IgnoreRules excluded_;
};

/// Of several paths to one file, keeps a named one, or else the first that is no link.
std::vector<FoundFile> each_file_once(std::vector<WalkedFile> walked) {
  std::sort(walked.begin(), walked.end(),
            [](const WalkedFile& a, const WalkedFile& b) { return a.file.path < b.file.path; });
  std::unordered_set<std::string_view> seen(walked.size());
  std::vector<bool> is_kept(walked.size());
  for (const int rank : {0, 1, 2}) {
    for (std::size_t i = 0; i < walked.size(); ++i) {
      if (rank != (walked[i].file.is_named ? 0 : walked[i].is_link ? 2 : 1)) continue;
      is_kept[i] = seen.insert(walked[i].real).second;
    }
  }
  std::vector<FoundFile> files;
  for (std::size_t i = 0; i < walked.size(); ++i) {
    if (is_kept[i]) files.push_back(std::move(walked[i].file));
  }
  return files;
}

}  // namespace

std::string shown_path_of(std::string_view path, bool is_folder) {
  std::string shown = path.starts_with('/') ? "/" : "";
  for (const std::string_view name : split_path(path)) {
    if (name != ".") shown.append(name).push_back('/');
  }
  if (!is_folder) shown.pop_back();
  return !is_folder && shown == "-" ? "./-" : shown;
}

WalkResult walk(const std::vector<std::string>& paths, const WalkOptions& options) {
  const Walker walker(options);
  WalkFindings found;
  for (const std::string& path : paths) walker.add_named(path, found);
  while (!found.folders.empty()) {
    const std::vector<PendingFolder> level = std::exchange(found.folders, {});
    std::vector<WalkFindings> parts(level.size());
    constexpr std::size_t folders_per_thread = 8;
    const auto jobs = std::min<std::size_t>(options.jobs, level.size() / folders_per_thread + 1);
    support::parallel_for(level.size(), static_cast<unsigned>(jobs),
                          [&](std::size_t i) { walker.visit(level[i], parts[i]); });
    for (WalkFindings& part : parts) found.take(part);
  }
  std::sort(found.errors.begin(), found.errors.end());
  found.errors.erase(std::unique(found.errors.begin(), found.errors.end()), found.errors.end());
  return {each_file_once(std::move(found.files)), std::move(found.errors)};
}

std::vector<FoundFile> walk_listed(const std::string& folder,
                                   const std::vector<std::string>& files_below,
                                   const WalkOptions& options) {
  const Walker walker(options);
  WalkFindings found{{Walker::plain_folder(folder.empty() ? "." : folder)}};
  std::map<std::string, std::vector<FolderEntry>> listings;
  for (const std::string& file : files_below) {
    const std::vector<std::string_view> names = split_path(file);
    std::string parent = found.folders.front().shown;
    for (std::size_t i = 0; i < names.size(); ++i) {
      std::vector<FolderEntry>& siblings = listings[parent];
      parent.append(names[i]).push_back('/');
      const bool is_file = i + 1 == names.size();
      if (is_file || listings.try_emplace(parent).second) {
        siblings.push_back(
            {std::string(names[i]), is_file ? std::uint8_t{DT_REG} : std::uint8_t{DT_DIR}});
      }
    }
  }
  while (!found.folders.empty()) {
    const PendingFolder next = std::move(found.folders.back());
    found.folders.pop_back();
    walker.visit(next, listings[next.shown], found);
  }
  return each_file_once(std::move(found.files));
}

}  // namespace schemacheck::workspace
