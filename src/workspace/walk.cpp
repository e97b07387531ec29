#include "workspace/walk.hpp"

#include <dirent.h>

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "support/move_append.hpp"
#include "support/parallel.hpp"
#include "workspace/walker.hpp"

namespace schemacheck::workspace {
namespace {

/// Sorted by path. Of several paths to one file, keeps a named one, or else the first that is no
/// link.
std::vector<FoundFile> each_file_once(std::vector<WalkedFile> walked, std::size_t named_paths) {
  std::vector<WalkedFile*> kept;
  kept.reserve(walked.size());
  for (WalkedFile& one : walked) kept.push_back(&one);
  std::ranges::sort(
      kept, {}, [](const WalkedFile* one) -> const auto& { return one->file.path; });
  if (named_paths > 1 || std::ranges::any_of(walked, &WalkedFile::is_link)) {
    std::unordered_set<std::string_view> seen(walked.size());
    for (const int rank : {0, 1, 2}) {
      for (WalkedFile*& one : kept) {
        if (one == nullptr || rank != (one->file.is_named ? 0 : one->is_link ? 2 : 1)) continue;
        if (!seen.insert(one->real).second) one = nullptr;
      }
    }
    std::erase(kept, nullptr);
  }
  std::vector<FoundFile> files;
  files.reserve(kept.size());
  for (WalkedFile* one : kept) files.push_back(std::move(one->file));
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
    for (WalkFindings& part : parts) {
      support::move_append(found.folders, std::move(part.folders));
      support::move_append(found.files, std::move(part.files));
      support::move_append(found.errors, std::move(part.errors));
    }
  }
  std::sort(found.errors.begin(), found.errors.end());
  found.errors.erase(std::unique(found.errors.begin(), found.errors.end()), found.errors.end());
  return {each_file_once(std::move(found.files), paths.size()), std::move(found.errors)};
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
  return each_file_once(std::move(found.files), 1);
}

}  // namespace schemacheck::workspace
