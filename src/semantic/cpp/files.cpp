#include "semantic/cpp/files.hpp"

#include <algorithm>

#include "index/cpp/vocabulary.hpp"
#include "support/paths.hpp"

namespace schemacheck::semantic::cpp {
namespace {

constexpr std::size_t most_headers_of_a_file = 2048;
constexpr std::size_t most_rival_headers = 64;

}  // namespace

Files::Files(const support::Snapshot& snapshot)
    : snapshot_(snapshot),
      tree_(snapshot.clock(), [this] { return SourceTree(snapshot_); }),
      index_(snapshot,
             [this](FileId file) {
               std::vector<FileId> all{file};
               for (const syntax::cpp::Directives* header : unit(file).headers)
                 all.push_back(header->source.file);
               return all;
             }),
      declaring_(snapshot.clock(),
                 [this](const std::string& name) {
                   return tree().set_of(index_.declaring_function(name));
                 }),
      by_ending_(snapshot.clock(),
                 [this](const std::string& parts) { return tree().ending_in(parts); }),
      directives_(snapshot.clock(),
                  [this](FileId file) {
                    return syntax::cpp::read_directives(file, snapshot_.text(file),
                                                        index::cpp::is_understood_macro);
                  }),
      includes_(snapshot.clock(), [this](FileId file) { return find_includes(file); }),
      units_(snapshot.clock(), [this](FileId file) { return make_unit(file); }),
      outlines_(snapshot.clock(), [this](FileId file) { return make_outline(file); }),

      usings_(snapshot.clock(), [this](FileId file) { return find_usings(file); }) {}

std::vector<FileId> Files::headers_declaring(FileId file, std::string_view name) const {
  std::vector<FileId> found;
  const std::vector<FileId>& candidates = index_.declaring(name);
  if (candidates.empty()) return found;
  for (const syntax::cpp::Directives* header : unit(file).headers) {
    if (std::ranges::binary_search(candidates, header->source.file))
      found.push_back(header->source.file);
  }
  return found;
}

/// The file next to the includer, or else the closest whose path ends so.
std::optional<FileId> Files::find_header(FileId includer,
                                         const syntax::cpp::Include& include) const {
  std::string_view path = include.path;
  if (path.empty() || path.starts_with('/')) return std::nullopt;
  if (include.is_quoted) {
    const std::string beside =
        std::string(support::folder_of(snapshot_.path(includer))).append(path);
    if (const std::optional<FileId> file = snapshot_.find(beside)) return file;
  }
  while (path.starts_with("./") || path.starts_with("../")) path.remove_prefix(path.find('/') + 1);
  std::vector<FileId> closest;
  int least = 0;
  tree().visit_closest(includer, by_ending_.get(std::string(path)), [&](FileId file, int distance) {
    if (closest.empty()) least = distance;
    if (distance == least) closest.push_back(file);
    return distance == least && closest.size() < most_rival_headers;
  });
  // A build may put the folder above the project on its path, whatever the checkout is called.
  if (const std::size_t slash = path.find('/'); closest.empty() && slash != path.rfind('/')) {
    for (const FileId file : by_ending_.get(std::string(path.substr(slash + 1))).by_path) {
      if (tree().path_in_sub_project(file) == path.substr(slash + 1) &&
          tree().closeness(includer, file) >= 0)
        return file;
    }
  }
  const auto depth = [this](FileId file) { return std::ranges::count(snapshot_.path(file), '/'); };
  return closest.empty() ? std::nullopt : std::optional(std::ranges::min(closest, {}, depth));
}

std::vector<std::optional<FileId>> Files::find_includes(FileId file) const {
  std::vector<std::optional<FileId>> found;
  for (const syntax::cpp::Include& include : directives(file).includes) {
    found.push_back(find_header(file, include));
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

Files::Usings Files::find_usings(FileId file) const {
  std::vector<syntax::cpp::Name> names;
  const auto add_from = [&](FileId source) {
    for (const syntax::cpp::Name& used : outline(source).usings) {
      if (std::ranges::count(names, used) == 0) names.push_back(used);
    }
  };
  add_from(file);
  for (const FileId header : headers_declaring(file, index::cpp::using_directive)) add_from(header);
  return {std::move(names)};
}

}  // namespace schemacheck::semantic::cpp
