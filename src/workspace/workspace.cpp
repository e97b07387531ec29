#include "workspace/workspace.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "support/paths.hpp"

namespace schemacheck::workspace {

Workspace::Entry::Entry(const Workspace& workspace, FoundFile file)
    : found(std::move(file)), content(workspace.clock_, [this, &workspace] {
        stored.read();
        return is_dropped ? Content() : read_content(found, given, workspace.max_file_bytes_);
      }) {}

Workspace::Workspace(std::vector<Input> inputs, std::uint32_t max_file_bytes)
    : max_file_bytes_(max_file_bytes) {
  ids_.reserve(inputs.size());
  for (Input& input : inputs) listed_.push_back(add(std::move(input)));
  index_listing();
}

FileId Workspace::add(Input input) {
  const auto file = static_cast<FileId>(entries_.size());
  ids_.try_emplace(support::plain_path(input.file.path), file);
  is_on_disk_ = is_on_disk_ || !input.bytes;
  Entry& added = entries_.emplace_back(*this, std::move(input.file));
  added.given = input.bytes ? Source(std::move(*input.bytes)) : std::move(input.stored);
  added.is_listed = true;
  return file;
}

void Workspace::set_inputs(std::vector<Input> inputs) {
  const std::vector<FileId> before = std::exchange(listed_, {});
  for (const FileId file : before) entries_[file].is_listed = false;
  for (Input& input : inputs) {
    const auto known = ids_.find(support::plain_path(input.file.path));
    if (known == ids_.end()) {
      listed_.push_back(add(std::move(input)));
      continue;
    }
    Entry& entry = entries_[listed_.emplace_back(known->second)];
    if (entry.is_dropped || entry.found.is_named != input.file.is_named || input.bytes ||
        input.stored) {
      entry.stored.change(clock_);
    }
    if (input.stored) entry.given = std::move(input.stored);
    if (input.bytes) entry.given = Source(std::move(*input.bytes));
    entry.found.is_named = input.file.is_named;
    entry.is_listed = true;
    entry.is_dropped = false;
  }
  for (const FileId file : before) {
    if (entries_[file].is_listed) continue;
    entries_[file].is_dropped = true;
    replace(file, std::nullopt);
  }
  index_listing();
  if (listed_ == before) return;
  std::erase_if(neighbours_, [](const auto& known) { return !known.second; });
  listing_.change(clock_);
}

void Workspace::index_listing() {
  settled_.clear();
  for (Entry& entry : entries_) settled_.push_back(&entry);
  const auto by_path = [this](FileId file) { return path(file); };
  if (!std::ranges::is_sorted(listed_, {}, by_path)) std::ranges::stable_sort(listed_, {}, by_path);
  // What the first and the last path share, all those between them do.
  const auto was_walked = [this](FileId file) { return !found(file).is_named; };
  const auto first = std::find_if(listed_.begin(), listed_.end(), was_walked);
  const auto last = std::find_if(listed_.rbegin(), listed_.rend(), was_walked);
  walked_folder_.reset();
  if (first != listed_.end()) walked_folder_ = support::common_folder(path(*first), path(*last));
}

void Workspace::replace(FileId file, std::optional<std::string> bytes) {
  Entry& changed = entry(file);
  changed.given = bytes ? std::optional(Source(std::move(*bytes))) : std::nullopt;
  changed.stored.change(clock_);
}

FileId Workspace::count() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<FileId>(entries_.size());
}

Workspace::Entry& Workspace::entry(FileId file) const {
  if (file < settled_.size()) return *settled_[file];
  const std::scoped_lock lock(mutex_);
  return entries_[file];
}

std::span<const FileId> Workspace::files() const {
  listing_.read();
  return listed_;
}

std::optional<FileId> Workspace::find(std::string_view path) const {
  listing_.read();
  const std::string plain = support::plain_path(path);
  const auto known = ids_.find(plain);
  if (known != ids_.end()) {
    return entry(known->second).is_listed ? std::optional(known->second) : std::nullopt;
  }
  return find_neighbour(plain);
}

std::optional<FileId> Workspace::find_neighbour(const std::string& path) const {
  // What a walk left out is excluded, ignored or absent.
  const bool was_walked = walked_folder_ && path.starts_with(*walked_folder_) &&
                          !std::string_view(path).substr(walked_folder_->size()).starts_with("../");
  const std::optional<Language> language = language_of(path);
  if (!(is_on_disk_ || other_disk_) || was_walked || !language) return std::nullopt;

  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = neighbours_.try_emplace(path);
  if (!is_new) return known->second;
  std::optional<Source> given = other_disk_ ? other_disk_(path) : std::nullopt;
  struct stat status {};
  if (other_disk_ ? given.has_value()
                  : ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    known->second = static_cast<FileId>(entries_.size());
    entries_.emplace_back(*this, FoundFile{path, *language}).given = std::move(given);
  }
  return known->second;
}

}  // namespace schemacheck::workspace
