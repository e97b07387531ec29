#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "checker/job.hpp"
#include "checker/stamp.hpp"
#include "fixes/trial.hpp"
#include "settings/load.hpp"

namespace schemacheck::server {

/// A folder, or one file outside any, that is checked again as its buffers and files change.
/// The paths that it takes are absolute and free of links.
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
  /// Finds a file of `outcome` by its path.
  std::optional<support::FileId> find(const std::string& path);
  /// The real path of a file of `outcome`, which may be a link.
  [[nodiscard]] const std::string& real_path(const std::string& file) const;
  [[nodiscard]] bool has_buffer(const std::string& file) const {
    return buffers_.contains(real_path(file));
  }
  [[nodiscard]] const std::string& folder() const { return root_; }
  [[nodiscard]] const settings::Settings& settings() const { return job_->settings(); }
  /// Why the settings, the baseline, a registry or a file cannot be used, or empty.
  std::string complaint();

  /// Whether each fix, applied alone, does no harm. This and `fixed` invalidate `outcome`.
  std::vector<bool> are_harmless(std::span<const fixes::Candidate> candidates);
  /// The bytes of a file that has a buffer, after all its fixes.
  std::optional<std::string> fixed(const std::string& path);

 private:
  void note_change();
  void reload_settings();
  void start_afresh(const settings::Settings& settings);
  std::vector<workspace::Input> list_inputs();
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
  std::unordered_map<std::string, support::FileId> listed_;  // by real path
  std::unordered_map<std::string, std::string> targets_;     // of the listed links
  std::unordered_map<std::string, checker::Stamp> stamps_;
  std::optional<checker::Stamp> baseline_stamp_;  // when it was last found whole
  bool needs_look_ = true;
  bool has_changed_ = true;
};

}  // namespace schemacheck::server
