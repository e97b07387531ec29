#include "index/cpp/project_index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "index/switch.hpp"
#include "support/paths.hpp"

namespace schemacheck::index::cpp {

ProjectIndex::ProjectIndex(const support::Snapshot& snapshot, UnitFiles unit_files)
    : snapshot_(snapshot),
      unit_files_(std::move(unit_files)),
      directives_(snapshot.clock(),
                  [this](FileId file) { return index_directives(snapshot_.text(file)); }),
      files_(snapshot.clock(), [this] { return find_files(); }),
      macros_(snapshot.clock(), [this] { return find_macros(); }),
      declarations_(snapshot.clock(), [this](FileId file) { return find_declarations(file); }),
      functions_(snapshot.clock(), [this] { return Postings(*this, &FileIndex::functions); }),
      others_(snapshot.clock(), [this] { return Postings(*this, &FileIndex::others); }),
      pieces_(snapshot.clock(), [this] { return Postings(*this, &FileIndex::pieces); }),
      declaring_(snapshot.clock(),
                 [this](const std::string& name) { return find_declaring(name, false); }) {}

std::vector<FileId> ProjectIndex::find_files() const {
  std::vector<FileId> found;
  for (const FileId file : snapshot_.files()) {
    if (snapshot_.language(file) == support::Language::Cpp) found.push_back(file);
  }
  std::unordered_set<FileId> known(found.begin(), found.end());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const std::string folder(support::folder_of(snapshot_.path(found[i])));
    for (const std::string& path : directives(found[i]).quoted_includes) {
      const std::optional<FileId> header = snapshot_.find(folder + path);
      if (header && known.insert(*header).second) found.push_back(*header);
    }
  }
  std::ranges::sort(found);
  return found;
}

MacroTable ProjectIndex::find_macros() const {
  MacroTable macros;
  std::unordered_set<std::uint64_t> known;  // a project may have many copies of one header
  for (const FileId file : files()) {
    for (const auto& [name, rest] : directives(file).defines) {
      if (known.insert(support::mixed(support::hash_of_word(name), support::hash_of_word(rest) * 3))
              .second)
        macros.definitions.add(name).push_back(rest);
    }
  }
  for (const auto& macro : macros.definitions.entries()) macros.sorted_names.push_back(macro.word);
  std::ranges::sort(macros.sorted_names);
  return macros;
}

FileIndex ProjectIndex::find_declarations(FileId file) const {
  return index_file(snapshot_.text(file), macros_.get(), [&](std::string_view wanted) {
    std::vector<std::string_view> found;
    for (const FileId source : unit_files_(file)) {
      for (const auto& [name, rest] : directives(source).defines) {
        if (name == wanted) found.emplace_back(rest);
      }
    }
    return found;
  });
}

std::vector<FileId> ProjectIndex::find_declaring(std::string_view name, bool is_function) const {
  if (is_off()) return files();
  std::vector<FileId> found;
  for (std::size_t cut = 1; cut < name.size(); ++cut)
    pieces_.get().append(hash_of_name(name.substr(0, cut)), found);
  std::erase_if(found, [&](FileId file) { return !declarations_.get(file).may_paste(name); });
  functions_.get().append(hash_of_name(name), found);
  if (!is_function) others_.get().append(hash_of_name(name), found);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

ProjectIndex::Postings::Postings(const ProjectIndex& index,
                                 std::vector<NameHash> FileIndex::*hashes) {
  const auto of = [&](FileId file) -> auto& { return index.declarations_.get(file).*hashes; };
  std::size_t count = 0;
  for (const FileId file : index.files()) count += of(file).size();
  const std::size_t mask = std::bit_ceil(count / 8 + 1) - 1;
  bucket_starts_.resize(mask + 2);
  entries_.resize(count);
  for (const FileId file : index.files()) {
    for (const NameHash hash : of(file)) ++bucket_starts_[hash & mask];
  }
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  for (const FileId file : index.files()) {
    for (const NameHash hash : of(file)) entries_[--bucket_starts_[hash & mask]] = {hash, file};
  }
}

void ProjectIndex::Postings::append(NameHash hash, std::vector<FileId>& files) const {
  const std::size_t bucket = hash & (bucket_starts_.size() - 2);
  for (std::size_t i = bucket_starts_[bucket]; i < bucket_starts_[bucket + 1]; ++i) {
    const auto [its, file] = entries_[i];
    if (its == hash && (files.empty() || files.back() != file)) files.push_back(file);
  }
}

}  // namespace schemacheck::index::cpp
