#include "diff/side.hpp"

#include <map>
#include <set>

#include "schema/names.hpp"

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

/// By the library's namespace. Files move, so they are not told apart.
std::map<std::string_view, std::size_t> count_nameless(const Version& version) {
  std::map<std::string_view, std::size_t> counts;
  for (const QualifiedName& name : version.run.unread) {
    if (is_nameless(name)) ++counts[name.space.name];
  }
  return counts;
}

}  // namespace

bool name_passed_over_lists(const Version& side, const Version& other,
                            std::vector<checker::Input>& inputs) {
  std::set<std::string_view> read;
  for (FileId file = 0; file < other.run.files.size(); ++file) {
    if (other.run.tallies[file].schemas == 0) continue;
    read.insert(below(other.root, other.run.files[file].path));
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

Side::Side(const Version& version, const Version& other, FileId first_file)
    : is_complete_(version.is_complete) {
  // A nameless definition could be any operator. Were those that both sides have to count, one
  // helper that takes a schema would hide every removal in the project.
  auto own_nameless = count_nameless(version);
  auto other_nameless = count_nameless(other);
  for (const QualifiedName& name : version.run.unread) {
    const std::string_view space = name.space.name;
    if (!is_nameless(name) || own_nameless[space] > other_nameless[space]) unread_.add_unread(name);
  }

  const auto add = [&](const LoadedSchema& loaded) {
    Variant& variant = variants_.emplace_back(Variant{&loaded, first_file});
    variant.name =
        loaded.implied_prefix() + schema::full_name(loaded.schema.name(), loaded.schema.overload());
    variant.file = below(version.root, version.run.files[loaded.file].path);
    variant.is_scoped = !variant.has_namespace() && loaded.library != nullptr &&
                        loaded.library->kind == project::Namespace::Kind::FromBuild;
    if (variant.is_scoped) variant.scope = below(version.root, loaded.library->sub_project);
  };
  variants_.reserve(version.run.schemas.size() + version.run.signatures.size());
  for (const LoadedSchema& loaded : version.run.schemas) add(loaded);
  for (const LoadedSchema& loaded : version.run.signatures) add(loaded);
}

bool Side::may_hide(const Variant& variant) const {
  return !is_complete_ ||
         unread_.has(QualifiedName::of(variant.name, {}), project::UnsureNames::Search::Name);
}

}  // namespace schemacheck::diff
