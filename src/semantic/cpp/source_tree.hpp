#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <unordered_set>
#include <vector>

#include "support/snapshot.hpp"

namespace schemacheck::semantic::cpp {

using support::FileId;

bool is_header(std::string_view path);

/// Where a project's C++ files lie, which stands in for the `-I` flags and link lines of its build.
class SourceTree {
 public:
  /// Some of the files, in the two orders that `visit_closest` searches.
  struct FileSet {
    std::vector<FileId> by_path;
    std::vector<FileId> by_root;  // by the length of their sub-project's path, and then their own

    friend bool operator==(const FileSet&, const FileSet&) = default;
  };

  explicit SourceTree(const support::Snapshot& snapshot);

  [[nodiscard]] std::span<const FileId> files() const { return files_; }
  /// Whether it is one of those, and not a neighbour that only an `#include` reaches.
  [[nodiscard]] bool has(FileId file) const { return file < entries_.size() && entries_[file]; }
  /// Leaves out those that `has` does not hold for.
  [[nodiscard]] FileSet set_of(std::span<const FileId> files) const;
  /// The files whose paths end in these folders and name.
  [[nodiscard]] FileSet ending_in(std::string_view parts) const;
  /// Calls `visit(file, distance)` for the others of the set, the closest first, until it gives
  /// false. It passes over the sub-projects that lie beside that of `from`.
  void visit_closest(FileId from, const FileSet& set,
                     const std::function<bool(FileId, int)>& visit) const;
  /// How many folders the two paths share, or -1 if they are in sub-projects that lie side by side.
  [[nodiscard]] int closeness(FileId from, FileId to) const;
  [[nodiscard]] std::string_view path_in_sub_project(FileId file) const {
    const Entry entry = entry_of(file);
    return entry.path.substr(entry.root_length);
  }

 private:
  struct Entry {
    std::string_view path;
    std::size_t root_length;  // how much of the path is its sub-project's
  };

  [[nodiscard]] std::size_t root_length_of(std::string_view path) const;
  [[nodiscard]] Entry make_entry(FileId file) const;
  [[nodiscard]] Entry entry_of(FileId file) const {
    return has(file) ? *entries_[file] : make_entry(file);
  }

  const support::Snapshot& snapshot_;
  std::vector<FileId> files_;
  std::vector<std::optional<Entry>> entries_;   // of the same, by id
  std::vector<FileId> by_ending_;               // by their paths read backwards
  std::unordered_set<std::string_view> roots_;  // of the sub-projects, each with its `/`
};

}  // namespace schemacheck::semantic::cpp
