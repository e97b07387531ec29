#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/snapshot.hpp"
#include "workspace/content.hpp"
#include "workspace/input.hpp"

namespace schemacheck::workspace {

using support::FileId;

/// All the input of one version of a project. A file is read when it is first needed, and again
/// only after a change is announced. Changes are made between runs.
class Workspace final : public support::Snapshot {
 public:
  /// Gives a file that is not among the inputs, if there is one.
  using Neighbours = std::function<std::optional<Source>(const std::string& path)>;

  /// Each input's position is its FileId. If any is on disk, so are its neighbours.
  Workspace(std::vector<Input> inputs, std::uint32_t max_file_bytes);

  /// Before the first run, for a version that is not the one on disk.
  void take_neighbours_from(Neighbours neighbours) { other_disk_ = std::move(neighbours); }

  /// Takes the result of a new walk. A file that was known keeps its FileId, text and buffer.
  void set_inputs(std::vector<Input> inputs);
  /// Gives a file the bytes of an unsaved buffer, or without them has it read again.
  void replace(FileId file, std::optional<std::string> bytes);
  /// The same for any other input of the values that are derived from this workspace.
  void announce(support::Watched& input) { input.change(clock_); }

  /// Of FileIds, which neighbours and dropped files have too.
  [[nodiscard]] FileId count() const;
  [[nodiscard]] bool is_listed(FileId file) const { return entry(file).is_listed; }
  [[nodiscard]] const FoundFile& found(FileId file) const { return entry(file).found; }
  [[nodiscard]] const Content& content(FileId file) const { return entry(file).content.get(); }
  /// Whether any file comes from a folder, and not from being named.
  [[nodiscard]] bool has_walked() const { return walked_folder_.has_value(); }

  [[nodiscard]] std::span<const FileId> files() const override;
  [[nodiscard]] std::optional<FileId> find(std::string_view path) const override;
  [[nodiscard]] std::string_view path(FileId file) const override { return found(file).path; }
  [[nodiscard]] Language language(FileId file) const override { return found(file).language; }
  [[nodiscard]] std::string_view text(FileId file) const override {
    return content(file).source.text();
  }
  [[nodiscard]] const support::Clock& clock() const override { return clock_; }

 private:
  struct Entry {
    Entry(const Workspace& workspace, FoundFile file);

    FoundFile found;
    std::optional<Source> given;
    bool is_listed = false;
    bool is_dropped = false;  // it was listed, and is no longer
    support::Watched stored;
    support::Derived<Content> content;
  };

  [[nodiscard]] Entry& entry(FileId file) const;
  FileId add(Input input);
  void index_listing();
  [[nodiscard]] std::optional<FileId> find_neighbour(const std::string& path) const;

  std::uint32_t max_file_bytes_;
  support::Clock clock_;
  support::Watched listing_;
  std::vector<FileId> listed_;
  std::unordered_map<std::string, FileId> ids_;  // of every file ever listed, by plain path
  std::optional<std::string> walked_folder_;     // holds all the files that were not named
  bool is_on_disk_ = false;
  Neighbours other_disk_;

  std::vector<Entry*> settled_;  // the entries as of the last change, which need no lock
  mutable std::mutex mutex_;
  mutable std::deque<Entry> entries_;
  mutable std::unordered_map<std::string, std::optional<FileId>> neighbours_;
};

}  // namespace schemacheck::workspace
