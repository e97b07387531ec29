#include "semantic/cpp/source_tree.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/paths.hpp"

namespace schemacheck::semantic::cpp {
namespace {

using support::file_name_of;
using support::folder_of;

bool is_before_backwards(std::string_view a, std::string_view b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

std::string_view parent_of(std::string_view folder) {
  return folder_of(folder.substr(0, folder.size() - 1));
}

}  // namespace

bool is_header(std::string_view path) {
  const std::string_view ending = path.substr(path.rfind('.') + 1);
  return (ending.starts_with('h') && ending != "hip") || ending.starts_with('i') ||
         ending == "cuh" || ending == "tpp";
}

SourceTree::SourceTree(const support::Snapshot& snapshot) : snapshot_(snapshot) {
  for (const FileId file : snapshot.files()) {
    const std::string_view path = snapshot.path(file);
    const std::string_view name = file_name_of(path);
    if (std::ranges::count(support::root_files, name) > 0) {
      roots_.insert(folder_of(path));
    } else if (snapshot.language(file) == support::Language::Cpp) {
      files_.push_back(file);
    }
  }
  if (!files_.empty()) entries_.resize(std::ranges::max(files_) + 1);
  for (const FileId file : files_) entries_[file] = make_entry(file);
  by_ending_ = files_;
  std::ranges::sort(by_ending_, is_before_backwards,
                    [this](FileId file) { return entries_[file]->path; });
}

SourceTree::FileSet SourceTree::set_of(std::span<const FileId> files) const {
  FileSet set;
  std::ranges::copy_if(files, std::back_inserter(set.by_path),
                       [this](FileId file) { return has(file); });
  const auto path = [this](FileId file) { return entries_[file]->path; };
  if (!std::ranges::is_sorted(set.by_path, {}, path)) std::ranges::sort(set.by_path, {}, path);
  set.by_root = set.by_path;
  std::ranges::stable_sort(set.by_root, {},
                           [this](FileId file) { return entries_[file]->root_length; });
  return set;
}

SourceTree::FileSet SourceTree::ending_in(std::string_view parts) const {
  std::vector<FileId> files;
  const auto path = [this](FileId file) { return entries_[file]->path; };
  for (auto file = std::ranges::lower_bound(by_ending_, parts, is_before_backwards, path);
       file != by_ending_.end() && path(*file).ends_with(parts); ++file) {
    const std::string_view before = path(*file).substr(0, path(*file).size() - parts.size());
    if (before.empty() || before.ends_with('/')) files.push_back(*file);
  }
  return set_of(files);
}

void SourceTree::visit_closest(FileId from, const FileSet& set,
                               const std::function<bool(FileId, int)>& visit) const {
  const Entry mine = entry_of(from);
  std::string_view folder = mine.path;
  for (int distance = 0; !folder.empty() && !set.by_path.empty(); ++distance) {
    const std::string_view inner = folder;
    folder = parent_of(folder);
    // Above the sub-project's root, only the files of the project around it are near.
    const bool is_above = folder.size() < mine.root_length;
    const std::size_t root = is_above ? root_length_of(folder) : 0;
    const std::vector<FileId>& files = is_above ? set.by_root : set.by_path;
    const auto range_of = [&](std::string_view start) {
      const auto key = [&](FileId file) {
        const auto [path, root_length] = *entries_[file];
        return std::pair(is_above ? root_length : 0, path.substr(0, start.size()));
      };
      return std::span(std::ranges::lower_bound(files, std::pair(root, start), {}, key),
                       std::ranges::upper_bound(files, std::pair(root, start), {}, key));
    };
    const auto all = range_of(folder);
    const auto done = distance > 0 ? range_of(inner) : all.last(0);
    for (const auto part : {std::span(all.data(), done.data()),
                            std::span(done.data() + done.size(), all.data() + all.size())}) {
      for (const FileId file : part) {
        if (file != from && !visit(file, distance)) return;
      }
    }
  }
}

int SourceTree::closeness(FileId from, FileId to) const {
  const Entry mine = entry_of(from);
  const Entry theirs = entry_of(to);
  const auto shared_end = std::ranges::mismatch(mine.path, theirs.path).in1;
  const auto shared = static_cast<std::size_t>(shared_end - mine.path.begin());
  if (mine.root_length > shared && theirs.root_length > shared) return -1;
  return static_cast<int>(std::count(mine.path.begin(), shared_end, '/'));
}

std::size_t SourceTree::root_length_of(std::string_view path) const {
  std::string_view folder = folder_of(path);
  while (!folder.empty() && !roots_.contains(folder)) folder = parent_of(folder);
  return folder.size();
}

SourceTree::Entry SourceTree::make_entry(FileId file) const {
  return {snapshot_.path(file), root_length_of(snapshot_.path(file))};
}

}  // namespace schemacheck::semantic::cpp
