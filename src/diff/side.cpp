#include "diff/side.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "project/layout.hpp"
#include "schema/names.hpp"
#include "support/paths.hpp"

namespace schemacheck::diff {
namespace {

using checker::LoadedSchema;
using project::QualifiedName;
using support::FileId;

std::string_view below(std::string_view root, std::string_view path) {
  return path.starts_with(root) ? path.substr(root.size()) : path;
}

/// Whether nothing at all is known of the name, its namespace aside.
bool is_nameless(const QualifiedName& name) {
  return name.local().find_first_not_of("*.") == std::string::npos;
}

project::Purpose purpose_in(const Version& version, FileId file, std::string_view top) {
  if (!version.named_file.empty()) return project::Purpose::Product;
  return project::purpose_of(below(top, version.path_below_root(file)));
}

/// The definitions of a version that could not be read. Those in tests cannot hide an operator of
/// the product.
std::vector<QualifiedName> unread_of(const Version& version, std::string_view top) {
  std::vector<QualifiedName> names;
  for (const auto& [file, name] : version.run.unread) {
    if (purpose_in(version, file, top) != project::Purpose::Test) names.push_back(name);
  }
  return names;
}

/// Counts the skipped definitions without a name, by namespace and not by file, since files move.
std::map<std::string, std::size_t> count_nameless(const std::vector<QualifiedName>& unread) {
  std::map<std::string, std::size_t> counts;
  for (const QualifiedName& name : unread) {
    if (is_nameless(name)) ++counts[name.space.name];
  }
  return counts;
}

}  // namespace

std::string_view Version::path_below_root(FileId file) const {
  return below(root, run.files[file].path);
}

bool name_passed_over_lists(const Version& side, const Version& other,
                            std::vector<checker::Input>& inputs) {
  std::set<std::string_view> read;
  for (FileId file = 0; file < other.run.files.size(); ++file) {
    if (other.run.tallies[file].schemas == 0) continue;
    read.insert(other.path_below_root(file));
  }
  bool found_any = false;
  for (FileId file = 0; file < inputs.size(); ++file) {
    workspace::FoundFile& found = inputs[file].file;
    if (found.language == workspace::Language::List && !found.is_named &&
        !side.run.tallies[file].was_read && read.contains(below(side.root, found.path))) {
      found_any = found.is_named = true;
    }
  }
  return found_any;
}

std::string_view top_folder_of(const Version& before, const Version& after) {
  std::optional<std::string_view> top;
  for (const Version* version : {&before, &after}) {
    for (FileId file = 0; file < version->run.files.size(); ++file) {
      if (version->run.tallies[file].schemas == 0 || !version->named_file.empty()) continue;
      const std::string_view path = version->path_below_root(file);
      top = support::common_folder(top.value_or(path), path);
    }
  }
  return top.value_or("");
}

Side::Side(const Version& version, const Version& other, FileId first_file, std::string_view top,
           const std::vector<bool>& left_out)
    : is_complete_(version.is_complete) {
  // A skipped definition with no name could be any operator. It counts only if this side has more
  // of them than the other, or one helper that takes a schema would hide every removal.
  const std::vector<QualifiedName> unread = unread_of(version, top);
  auto own_nameless = count_nameless(unread);
  auto other_nameless = count_nameless(unread_of(other, top));
  for (const QualifiedName& name : unread) {
    const std::string& space = name.space.name;
    if (!is_nameless(name) || own_nameless[space] > other_nameless[space]) unread_.add_unread(name);
  }

  const auto add = [&](const LoadedSchema& loaded) {
    Variant& variant = variants_.emplace_back(Variant{&loaded, first_file});
    variant.name =
        loaded.implied_prefix() + schema::full_name(loaded.schema.name(), loaded.schema.overload());
    variant.file = version.path_below_root(loaded.file);
    const project::Purpose purpose = purpose_in(version, loaded.file, top);
    variant.is_copy = purpose != project::Purpose::Product;
    variant.is_in_test = purpose == project::Purpose::Test && loaded.definition != nullptr;
    variant.is_scoped = !variant.has_namespace() && loaded.library != nullptr &&
                        loaded.library->kind == project::Namespace::Kind::FromBuild;
    if (variant.is_scoped) variant.scope = below(version.root, loaded.library->sub_project);
  };
  variants_.reserve(std::ranges::count(left_out, false) + version.run.signatures.size());
  for (std::size_t position = 0; position < left_out.size(); ++position) {
    if (!left_out[position]) add(version.run.schemas[position]);
  }
  for (const LoadedSchema& loaded : version.run.signatures) add(loaded);
}

bool Side::may_hide(const Variant& variant) const {
  return !is_complete_ ||
         unread_.has(QualifiedName::of(variant.name, {}), project::UnsureNames::Search::Name);
}

}  // namespace schemacheck::diff
