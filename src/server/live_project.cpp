#include "server/live_project.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "checker/registries.hpp"
#include "fixes/fixes.hpp"
#include "settings/options.hpp"
#include "workspace/installed_torch.hpp"
#include "workspace/paths.hpp"

namespace schemacheck::server {

using checker::Stamp;
using checker::stamp_of;
using support::FileId;

LiveProject::LiveProject(std::string folder, settings::Choices choices)
    : root_(std::move(folder)), choices_(std::move(choices)) {}

LiveProject::LiveProject(workspace::FoundFile file, settings::Choices choices)
    : root_(workspace::parent_of(file.path)),
      lone_file_(std::move(file)),
      choices_(std::move(choices)) {}

void LiveProject::set_buffer(const std::string& path, std::optional<std::string> text) {
  // A file that is not on disk is listed only while it has a buffer.
  if (buffers_.contains(path) != text.has_value() && stamp_of(path) == Stamp{}) needs_look_ = true;
  if (text) {
    buffers_[path] = *text;
  } else {
    buffers_.erase(path);
  }
  if (const auto listed = listed_.find(path); listed != listed_.end()) {
    note_change();
    job_->workspace().replace(listed->second, std::move(text));
  }
}

void LiveProject::touch(const std::string& path) {
  stamps_.erase(path);
  needs_look_ = true;
}

void LiveProject::look_at_disk() {
  needs_look_ = false;
  reload_settings();
  relist();
  reread_changed_files();
  if (job_->whole() != nullptr && job_->whole()->forget_if_stale()) note_change();
}

void LiveProject::note_change() {
  outcome_.reset();
  has_changed_ = true;
}

bool LiveProject::take_change() {
  if (needs_look_) look_at_disk();
  return std::exchange(has_changed_, false);
}

const checker::Outcome& LiveProject::outcome() {
  if (needs_look_) look_at_disk();
  return outcome_ ? *outcome_ : outcome_.emplace(job_->check());
}

std::optional<FileId> LiveProject::find(const std::string& path) {
  if (needs_look_) look_at_disk();
  const auto listed = listed_.find(path);
  return listed != listed_.end() ? std::optional(listed->second) : std::nullopt;
}

const std::string& LiveProject::real_path(const std::string& file) const {
  const auto target = targets_.find(file);
  return target != targets_.end() ? target->second : file;
}

std::string LiveProject::complaint() {
  if (!complaint_.empty() || lone_file_) return complaint_;
  const std::vector<std::string>& failures = outcome().run.failures;
  return failures.empty() ? "" : failures.front();
}

std::vector<bool> LiveProject::are_harmless(std::span<const fixes::Candidate> candidates) {
  std::vector<bool> verdicts;
  if (candidates.empty()) return verdicts;
  fixes::Trial trial(*job_, outcome().run, candidates);
  outcome_.reset();
  checker::Outcome tried;
  for (const fixes::Candidate& one : candidates) {
    verdicts.push_back(trial.apply({&one, 1}, tried).empty());
  }
  trial.undo();
  return verdicts;
}

std::optional<std::string> LiveProject::fixed(const std::string& path) {
  outcome();
  const std::optional<FileId> file = find(path);
  if (!file || !outcome_) return std::nullopt;
  checker::Outcome trial = std::move(*outcome_);
  outcome_.reset();
  fixes::Refusals refusals;
  std::vector<fixes::Change> changes = fixes::settle(*job_, trial, refusals, file);
  job_->workspace().replace(*file, buffers_.at(path));
  if (changes.empty()) return std::nullopt;
  return std::move(changes.front().after);
}

void LiveProject::reload_settings() {
  settings::Settings loaded = job_ ? settings() : settings::default_settings();
  complaint_.clear();
  try {
    loaded = settings::load(choices_, {root_ + '/'});
    const Stamp baseline = stamp_of(loaded.baseline);
    if (!loaded.baseline.empty() && baseline != baseline_stamp_)
      checker::read_baseline(loaded.baseline);
    baseline_stamp_ = baseline;
  } catch (const std::runtime_error& error) {
    complaint_ = error.what();
    if (job_) return;
    loaded.baseline.clear();
  }
  std::string state = fmt::format("{}\n{}\n{}\n{}", loaded.file, loaded.baseline,
                                  fmt::join(stamp_of(loaded.baseline), " "), loaded.file_text);
  for (const std::string& registry : loaded.registries) {
    const std::string path = checker::path_of_registry(registry).value_or(registry);
    for (const workspace::FoundFile& file : workspace::walk({path}, {.jobs = loaded.jobs}).files) {
      state += fmt::format("{} {}\n", file.path, fmt::join(stamp_of(file.path), " "));
    }
  }
  if (job_ && state == settings_state_) return;
  settings_state_ = std::move(state);
  start_afresh(loaded);
}

void LiveProject::start_afresh(const settings::Settings& settings) {
  note_change();
  listed_.clear();
  stamps_.clear();
  const std::string& part = lone_file_ ? lone_file_->path : root_;
  workspace::Listing listing;
  if (part.starts_with('/'))
    listing.project_root = checker::root_of_larger_project({part}, settings);
  job_.emplace(std::move(listing), settings);
}

std::vector<workspace::Input> LiveProject::list_inputs() {
  if (lone_file_) return {{*lone_file_}};
  const workspace::WalkOptions options = settings::walk_options(settings());
  workspace::Listing listing = workspace::list_files({root_ + '/'}, options);
  if (complaint_.empty() && !listing.failures.empty()) complaint_ = listing.failures.front();
  std::vector<std::string> unsaved;
  for (const auto& buffer : buffers_) {
    if (buffer.first.starts_with(root_ + '/') && stamp_of(buffer.first) == Stamp{})
      unsaved.push_back(buffer.first.substr(root_.size() + 1));
  }
  for (workspace::FoundFile& file : workspace::walk_listed(root_ + '/', unsaved, options)) {
    listing.inputs.push_back({std::move(file)});
  }
  return std::move(listing.inputs);
}

void LiveProject::relist() {
  std::vector<workspace::Input> inputs = list_inputs();
  targets_.clear();
  std::size_t known = 0;
  for (const workspace::Input& input : inputs) {
    const std::string& file = input.file.path;
    std::error_code error;
    if (std::filesystem::is_symlink(file, error)) targets_[file] = workspace::real_path(file);
    const auto listed = listed_.find(real_path(file));
    known += listed != listed_.end() && job_->workspace().path(listed->second) == file ? 1 : 0;
  }
  // A job keeps what it has derived from a file, so only a new one frees a file that is gone.
  if (known < listed_.size()) start_afresh(settings::Settings(settings()));
  if (inputs.size() == listed_.size()) return;
  note_change();
  workspace::Workspace& files = job_->workspace();
  files.set_inputs(std::move(inputs));
  for (const FileId file : files.files()) listed_[real_path(std::string(files.path(file)))] = file;
  for (const auto& [path, text] : buffers_) {
    if (listed_.contains(path)) files.replace(listed_[path], text);
  }
}

void LiveProject::reread_changed_files() {
  workspace::Workspace& files = job_->workspace();
  for (FileId file = 0; file < files.count(); ++file) {
    const std::string path = real_path(std::string(files.path(file)));
    const Stamp stamp = stamp_of(path);
    const auto [known, is_new] = stamps_.try_emplace(path, stamp);
    if (!is_new && std::exchange(known->second, stamp) == stamp) continue;
    if (buffers_.contains(path) && files.is_listed(file)) continue;
    note_change();
    files.replace(file, std::nullopt);
  }
}

}  // namespace schemacheck::server
