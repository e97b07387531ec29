#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "support/snapshot.hpp"
#include "syntax/cpp/directives.hpp"

namespace schemacheck::semantic::cpp {

using support::FileId;

bool is_header(std::string_view path);

/// Where a project's C++ files lie, which stands in for the `-I` flags and link lines of its build.
class SourceTree {
 public:
  explicit SourceTree(const support::Snapshot& snapshot);

  [[nodiscard]] std::span<const FileId> files() const { return files_; }
  /// Whether it is one of those, and not a neighbour that only an `#include` reaches.
  [[nodiscard]] bool has(FileId file) const { return file < entries_.size() && entries_[file]; }
  /// The file next to the includer, or else the closest whose path ends so.
  [[nodiscard]] std::optional<FileId> find(FileId includer,
                                           const syntax::cpp::Include& include) const;
  /// How many folders the two paths share, or -1 if they are in sub-projects that lie side by side.
  [[nodiscard]] int closeness(FileId from, FileId to) const;

 private:
  struct Entry {
    std::string_view path;
    std::size_t root_length;  // how much of the path is its sub-project's
  };

  [[nodiscard]] Entry make_entry(FileId file) const;
  [[nodiscard]] Entry entry_of(FileId file) const {
    return has(file) ? *entries_[file] : make_entry(file);
  }

  const support::Snapshot& snapshot_;
  std::vector<FileId> files_;
  std::vector<std::optional<Entry>> entries_;  // of the same, by id
  std::unordered_map<std::string_view, std::vector<FileId>> by_file_name_;
  std::unordered_set<std::string_view> roots_;  // of the sub-projects, each with its `/`
};

}  // namespace schemacheck::semantic::cpp
