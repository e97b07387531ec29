#include "semantic/cpp/files.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "index/cpp/vocabulary.hpp"

namespace schemacheck::semantic::cpp {
namespace {

constexpr std::size_t most_headers_of_a_file = 2048;

}  // namespace

Files::Files(const support::Snapshot& snapshot)
    : snapshot_(snapshot),
      tree_(snapshot.clock(), [this] { return SourceTree(snapshot_); }),
      index_(snapshot.clock(), [this] { return make_index(); }),
      declaring_(
          snapshot.clock(),
          [this](std::uint64_t hash) { return find_declaring(static_cast<NameHash>(hash)); }),
      indexes_(snapshot.clock(),
               [this](FileId file) { return index::cpp::index_of(snapshot_.text(file)); }),
      type_indexes_(snapshot.clock(),
                    [this](FileId file) { return TypeIndex(snapshot_.text(file)); }),
      directives_(snapshot.clock(),
                  [this](FileId file) {
                    return syntax::cpp::read_directives(file, snapshot_.text(file),
                                                        index::cpp::is_understood_macro);
                  }),
      includes_(snapshot.clock(), [this](FileId file) { return find_includes(file); }),
      units_(snapshot.clock(), [this](FileId file) { return make_unit(file); }),
      outlines_(snapshot.clock(), [this](FileId file) { return make_outline(file); }),
      seen_(snapshot.clock(), [this](FileId file) { return AllSeen{find_seen(file)}; }),
      usings_(snapshot.clock(), [this](FileId file) { return find_usings(file); }) {}

std::vector<FileId> Files::find_declaring(NameHash hash) const {
  const Index& index = index_.get();
  const std::size_t bucket = hash & (index.bucket_starts.size() - 2);
  std::vector<FileId> files;
  for (std::size_t i = index.bucket_starts[bucket]; i < index.bucket_starts[bucket + 1]; ++i) {
    const auto [entry_name, file] = index.entries[i];
    if (entry_name == hash && (files.empty() || files.back() != file)) files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

Files::Index Files::make_index() const {
  const std::span<const FileId> files = tree().files();
  std::vector<const FileIndex*> indexes;
  std::size_t count = 0;
  for (const FileId file : files) count += indexes.emplace_back(&index_of(file))->functions.size();
  const std::size_t mask = std::bit_ceil(count / 8 + 1) - 1;
  Index index{std::vector<std::uint32_t>(mask + 2), std::vector<Index::Entry>(count)};
  std::vector<std::uint32_t>& starts = index.bucket_starts;
  for (const FileIndex* one : indexes) {
    for (const NameHash name : one->functions) ++starts[name & mask];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const NameHash name : indexes[i]->functions) {
      index.entries[--starts[name & mask]] = {name, files[i]};
    }
  }
  return index;
}

std::vector<std::optional<FileId>> Files::find_includes(FileId file) const {
  std::vector<std::optional<FileId>> found;
  for (const syntax::cpp::Include& include : directives(file).includes) {
    found.push_back(tree().find(file, include));
  }
  return found;
}

syntax::cpp::Unit Files::make_unit(FileId file) const {
  syntax::cpp::Unit unit{&directives(file)};
  std::vector<FileId> reached{file};
  std::vector<bool> known;  // by id
  const auto is_new = [&](FileId header) {
    if (header >= known.size()) known.resize(2 * std::size_t{header} + 1);
    const bool was_known = known[header] || header == file;
    known[header] = true;
    return !was_known;
  };
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::optional<FileId> header : includes_.get(reached[i])) {
      const bool has_room = reached.size() <= most_headers_of_a_file;
      if (header && has_room && is_new(*header)) reached.push_back(*header);
    }
    const syntax::cpp::Directives& its = directives(reached[i]);
    unit.filter.add(its.macros.filter);
    if (i > 0) unit.headers.push_back(&its);
  }
  unit.included = [this, file](std::uint32_t include) -> const syntax::cpp::Unit* {
    const std::optional<FileId> header = includes_.get(file)[include];
    return header ? &this->unit(*header) : nullptr;
  };
  return unit;
}

std::unique_ptr<syntax::cpp::Outline> Files::make_outline(FileId file) const {
  auto outline = std::make_unique<syntax::cpp::Outline>();
  read_outline(unit(file), *outline);
  return outline;
}

std::vector<Files::Seen> Files::find_seen(FileId file) const {
  std::vector<Seen> seen;
  for (const syntax::cpp::Directives* header : unit(file).headers) {
    const FileId id = header->source.file;
    seen.push_back({id, &type_indexes_.get(id), tree().has(id)});
  }
  return seen;
}

Files::Usings Files::find_usings(FileId file) const {
  std::vector<syntax::cpp::Name> names;
  const auto add_from = [&](FileId source) {
    for (const syntax::cpp::Name& used : outline(source).usings) {
      if (std::ranges::count(names, used) == 0) names.push_back(used);
    }
  };
  add_from(file);
  for (const Seen& header : seen_by(file)) {
    if (header.types->may_use_namespace()) add_from(header.file);
  }
  return {std::move(names)};
}

}  // namespace schemacheck::semantic::cpp
