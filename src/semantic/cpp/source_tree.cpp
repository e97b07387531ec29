#include "semantic/cpp/source_tree.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "support/paths.hpp"

namespace schemacheck::semantic::cpp {
namespace {

using support::file_name_of;
using support::folder_of;

bool ends_in_parts(std::string_view path, std::string_view parts) {
  return path.ends_with(parts) &&
         (path.size() == parts.size() || path[path.size() - parts.size() - 1] == '/');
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
      by_file_name_[name].push_back(file);
    }
  }
  if (!files_.empty()) entries_.resize(std::ranges::max(files_) + 1);
  for (const FileId file : files_) entries_[file] = make_entry(file);
}

std::optional<FileId> SourceTree::find(FileId includer, const syntax::cpp::Include& include) const {
  std::string_view path = include.path;
  if (path.empty() || path.starts_with('/')) return std::nullopt;
  if (include.is_quoted) {
    const std::string beside = std::string(folder_of(snapshot_.path(includer))).append(path);
    if (const std::optional<FileId> file = snapshot_.find(beside)) return file;
  }
  while (path.starts_with("./") || path.starts_with("../")) path.remove_prefix(path.find('/') + 1);
  const auto named = by_file_name_.find(file_name_of(path));
  if (named == by_file_name_.end()) return std::nullopt;
  std::optional<FileId> best;
  std::tuple<int, std::ptrdiff_t> best_rank{-1, 0};
  for (const FileId file : named->second) {
    const std::string_view whole = entry_of(file).path;
    if (file == includer || !ends_in_parts(whole, path)) continue;
    const std::tuple rank{closeness(includer, file), -std::ranges::count(whole, '/')};
    if (rank > best_rank) std::tie(best, best_rank) = std::tuple(file, rank);
  }
  return best;
}

int SourceTree::closeness(FileId from, FileId to) const {
  const Entry mine = entry_of(from);
  const Entry theirs = entry_of(to);
  const auto shared_end = std::ranges::mismatch(mine.path, theirs.path).in1;
  const auto shared = static_cast<std::size_t>(shared_end - mine.path.begin());
  if (mine.root_length > shared && theirs.root_length > shared) return -1;
  return static_cast<int>(std::count(mine.path.begin(), shared_end, '/'));
}

SourceTree::Entry SourceTree::make_entry(FileId file) const {
  const std::string_view path = snapshot_.path(file);
  std::string_view folder = folder_of(path);
  while (!folder.empty() && !roots_.contains(folder)) {
    folder = folder_of(folder.substr(0, folder.size() - 1));
  }
  return {path, folder.size()};
}

}  // namespace schemacheck::semantic::cpp
