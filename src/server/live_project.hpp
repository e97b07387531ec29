#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "checker/job.hpp"
#include "settings/load.hpp"

namespace schemacheck::server {

/// A folder, or one file outside any, that is checked again as its buffers and files change.
/// All its paths are absolute and free of links.
class LiveProject {
 public:
  LiveProject(std::string folder, settings::Choices choices);
  /// The file is read only from its buffer.
  LiveProject(workspace::FoundFile file, settings::Choices choices);

  /// Without text, the file on disk counts again.
  void set_buffer(const std::string& path, std::optional<std::string> text);
  /// The client says that a file has changed, which its time stamp may be too coarse to show.
  void touch(const std::string& path);
  /// Walks the folder, and compares the settings and each file's stamp.
  void look_at_disk();

  /// Whether anything has changed since this was last asked.
  bool take_change();
  /// Valid until the next change.
  const checker::Outcome& outcome();
  /// One of the files of `outcome`.
  [[nodiscard]] std::optional<support::FileId> find(const std::string& path) const;
  [[nodiscard]] const settings::Settings& settings() const { return job_->settings(); }
  /// Why the settings or the baseline cannot be used; the last good ones are then in force.
  [[nodiscard]] const std::string& complaint() const { return complaint_; }

  /// The bytes of a file that has a buffer, after all its fixes. It ends the life of `outcome`.
  std::optional<std::string> fixed(const std::string& path);

 private:
  /// Inode, size and the time of the last change; all 0 if there is no such file.
  using Stamp = std::array<std::int64_t, 3>;

  static Stamp stamp_of(const std::string& path);
  void note_change();
  void reload_settings();
  [[nodiscard]] std::vector<workspace::Input> list_inputs() const;
  void relist();
  void reread_changed_files();

  std::string root_;
  std::optional<workspace::FoundFile> lone_file_;
  settings::Choices choices_;
  std::map<std::string, std::string> buffers_;

  std::optional<checker::Job> job_;
  std::optional<checker::Outcome> outcome_;
  std::string complaint_;
  std::string settings_state_;  // what the job's settings were made from
  std::unordered_map<std::string, support::FileId> listed_;
  std::unordered_map<std::string, Stamp> stamps_;
  std::optional<Stamp> baseline_stamp_;  // when it was last found whole
  bool needs_look_ = true;
  bool has_changed_ = true;
};

}  // namespace schemacheck::server
