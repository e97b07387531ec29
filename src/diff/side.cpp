#include "diff/side.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <schemacheck/parse.hpp>

#include "schema/names.hpp"
#include "syntax/list/reader.hpp"

namespace schemacheck::diff {
namespace {

using checker::LoadedSchema;
using sources::LibraryNamespace;
using support::FileId;

std::span<const LoadedSchema> schemas_in(const checker::Run& run, FileId begin, FileId end) {
  const auto first_of = [&](FileId file) {
    return std::partition_point(run.schemas.begin(), run.schemas.end(),
                                [&](const LoadedSchema& loaded) { return loaded.file < file; });
  };
  return {first_of(begin), first_of(end)};
}

std::string_view below(std::string_view root, std::string_view path) {
  return path.starts_with(root) ? path.substr(root.size()) : path;
}

/// A schema that does not parse. If its name does not either, it could be any operator.
sources::Skipped as_unread(std::string_view text, const LibraryNamespace& library) {
  const auto name = parse_name(text.substr(0, text.find('(')));
  return {.library = library,
          .name_pattern = name ? schema::full_name(name->name, name->overload) : "*"};
}

void add_unparsed(const checker::Run& run, FileId file, std::vector<sources::Skipped>& unread) {
  if (run.tallies[file].parsed == run.tallies[file].schemas) return;
  const std::span<const LoadedSchema> parsed = schemas_in(run, file, file + 1);
  auto next = parsed.begin();
  for (const sources::Definition& definition : run.contents[file].facts.definitions) {
    if (next != parsed.end() && next->definition == &definition) {
      ++next;
    } else {
      unread.push_back(as_unread(definition.schema.text(), definition.library));
    }
  }
  if (run.contents[file].language != workspace::Language::List) return;
  const std::string_view text = run.files[file].source.text();
  syntax::list::Reader reader(text);
  while (const std::optional<Span> entry = reader.next()) {
    if (next != parsed.end() && next->offset == entry->begin) {
      ++next;
    } else {
      unread.push_back(as_unread(entry->in(text), {}));
    }
  }
}

/// Whether nothing at all is known of the name, its namespace aside.
bool is_nameless(const sources::Skipped& skipped) {
  const std::string_view pattern = skipped.name_pattern;
  return pattern.substr(pattern.rfind(':') + 1).find_first_not_of("*.") == std::string_view::npos;
}

/// By the library's namespace. Files move, so they are not told apart.
std::map<std::string_view, std::size_t> count_nameless(const checker::Run& run,
                                                       const SideFiles& side) {
  std::map<std::string_view, std::size_t> counts;
  for (FileId file = side.begin; file < side.end; ++file) {
    for (const sources::Skipped& skipped : run.contents[file].facts.skipped) {
      if (is_nameless(skipped)) ++counts[skipped.library.name];
    }
  }
  return counts;
}

/// The side's files with only the definitions that could not be read.
std::vector<crosscheck::File> unread_definitions(const checker::Run& run, const SideFiles& side,
                                                 const SideFiles& other) {
  // A nameless definition could be any operator. Were those that both sides have to count, one
  // helper that takes a schema would hide every removal in the project.
  auto own_nameless = count_nameless(run, side);
  auto other_nameless = count_nameless(run, other);
  std::vector<crosscheck::File> files(side.end);
  for (FileId file = side.begin; file < side.end; ++file) {
    const crosscheck::File& content = run.contents[file];
    files[file].path = content.path;
    std::vector<sources::Skipped>& unread = files[file].facts.skipped;
    for (const sources::Skipped& skipped : content.facts.skipped) {
      const std::string_view library = skipped.library.name;
      if (!is_nameless(skipped) || own_nameless[library] > other_nameless[library]) {
        unread.push_back(skipped);
      }
    }
    add_unparsed(run, file, unread);
    if (content.facts.malformed) unread.emplace_back();
  }
  return files;
}

}  // namespace

bool name_passed_over_lists(const checker::Run& run, const SideFiles& side, const SideFiles& other,
                            std::vector<checker::Input>& inputs) {
  std::set<std::string_view> read;
  for (FileId file = other.begin; file < other.end; ++file) {
    if (run.tallies[file].schemas > 0) read.insert(below(other.root, inputs[file].file.path));
  }
  bool found_any = false;
  for (FileId file = side.begin; file < side.end; ++file) {
    workspace::FoundFile& found = inputs[file].file;
    if (found.language == workspace::Language::List && !found.is_named &&
        !run.tallies[file].was_read && read.contains(below(side.root, found.path))) {
      found_any = found.is_named = true;
    }
  }
  return found_any;
}

Side::Side(const checker::Run& run, const SideFiles& files, const SideFiles& other)
    : unread_(unread_definitions(run, files, other)),
      index_(unread_),
      is_complete_(files.is_complete) {
  const std::span<const LoadedSchema> schemas = schemas_in(run, files.begin, files.end);
  variants_.reserve(schemas.size());
  for (const LoadedSchema& loaded : schemas) {
    Variant& variant = variants_.emplace_back();
    variant.loaded = &loaded;
    variant.name =
        loaded.implied_prefix() + schema::full_name(loaded.schema.name(), loaded.schema.overload());
    variant.file = below(files.root, run.contents[loaded.file].path);
    variant.is_scoped = !variant.has_namespace() && loaded.definition != nullptr &&
                        loaded.definition->library.kind == LibraryNamespace::Kind::FromBuild;
    if (!variant.is_scoped) continue;
    const auto name = index_.resolve(loaded.file, loaded.definition->library, variant.name);
    variant.scope = below(files.root, name.space.sub_project);
  }
}

bool Side::may_hide(const Variant& variant) const {
  return !is_complete_ || index_.could_define(index_.resolve(0, {}, variant.name));
}

}  // namespace schemacheck::diff
