#include "crosscheck/operator_index.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "support/ascii.hpp"

namespace schemacheck::crosscheck {
namespace {

/// Past this many guesses at a name every name is possible, which keeps a look-up's cost bounded.
constexpr std::size_t most_guesses = 2048;
constexpr std::size_t longest_compared_name = 256;

/// Matches `text` against a pattern in which `*` stands for anything.
bool glob_matches(std::string_view glob, std::string_view text) {
  std::size_t star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  text.remove_prefix(star);
  for (glob.remove_prefix(star + 1); (star = glob.find('*')) != std::string_view::npos;
       glob.remove_prefix(star + 1)) {
    const std::size_t found = text.find(glob.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(glob);
}

/// The name that a schema which does not parse was probably meant to have.
std::string name_of_broken(std::string_view schema) {
  std::string name;
  for (const char c : schema.substr(0, schema.find('('))) {
    const bool is_space = support::is_blank(c) || c == '\n';
    if (support::is_word_part(c) || c == ':' || c == '.') {
      name += c;
    } else if (!is_space || !name.empty()) {
      return name + '*';
    }
  }
  return name;
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : path.substr(0, slash + 1);
}

bool has_build_file(std::string_view folder) {
  const auto exists = [&](std::string_view name) {
    struct stat status {};
    return ::stat(fmt::format("{}{}", folder, name).c_str(), &status) == 0;
  };
  return exists("setup.py") || exists("pyproject.toml") || exists("build.toml");
}

template <typename Key, typename KeyOf>
std::span<const Operator> with_key(std::span<const Operator> sorted, const Key& key, KeyOf key_of) {
  const auto first = std::partition_point(sorted.begin(), sorted.end(),
                                          [&](const Operator& o) { return key_of(o.name) < key; });
  const auto last = std::partition_point(first, sorted.end(),
                                         [&](const Operator& o) { return key_of(o.name) == key; });
  return sorted.subspan(first - sorted.begin(), last - first);
}

}  // namespace

bool Namespace::could_be(const Namespace& other) const {
  if (kind != other.kind || kind == Kind::Unknown) return true;
  return kind == Kind::Literal ? name == other.name : sub_project == other.sub_project;
}

bool Namespace::is_builtin() const {
  return kind == Kind::Literal && (name == "aten" || name == "prim" || name == "prims");
}

std::string QualifiedName::local() const {
  return overload.empty() ? base : fmt::format("{}.{}", base, overload);
}

std::string QualifiedName::display() const {
  if (space.kind != Namespace::Kind::Literal) return local();
  return fmt::format("{}::{}", space.name, local());
}

Span Operator::name_span() const {
  const Span last = schema->overload().empty() ? schema->name_span() : schema->overload_span();
  return definition->schema.to_file(Span{schema->name_span().begin, last.end});
}

OperatorIndex::OperatorIndex(const std::vector<File>& files) : files_(files) {
  for (support::FileId id = 0; id < files.size(); ++id) add_file(id);
  std::stable_sort(operators_.begin(), operators_.end(),
                   [](const Operator& a, const Operator& b) { return a.name < b.name; });
}

void OperatorIndex::add_file(support::FileId id) {
  const File& file = files_[id];
  for (std::size_t i = 0; i < file.facts.definitions.size(); ++i) {
    const sources::Definition& definition = file.facts.definitions[i];
    const Schema* schema = i < file.schemas.size() && file.schemas[i] ? &*file.schemas[i] : nullptr;
    if (schema == nullptr) {
      add_unsure(resolve(id, definition.library, name_of_broken(definition.schema.text())));
      continue;
    }
    QualifiedName name = resolve(id, definition.library, schema->name());
    name.overload = schema->overload();
    read_by_base_[name.base].insert(name);
    operators_.push_back({std::move(name), id, &definition, schema});
  }
  for (const sources::Skipped& skipped : file.facts.skipped) {
    add_unsure(resolve(id, skipped.library, skipped.name_pattern));
  }
}

void OperatorIndex::add_unsure(const QualifiedName& name) {
  if (name.local().find('*') == std::string::npos) {
    unread_by_base_[name.base].insert(name);
  } else {
    patterns_.insert({name.space, name.local()});
  }
}

QualifiedName OperatorIndex::resolve(support::FileId file, const sources::LibraryNamespace& library,
                                     std::string_view written) const {
  QualifiedName name;
  const std::size_t colons = written.rfind("::");
  const std::string_view space = written.substr(0, colons);
  if (colons != std::string_view::npos && space.find('*') == std::string_view::npos) {
    name.space = Namespace::literal(space);
  } else if (library.kind == Namespace::Kind::Literal) {
    name.space = Namespace::literal(library.name);
  } else if (library.kind == Namespace::Kind::FromBuild) {
    const std::string folder(folder_of(files_[file].path));
    name.space = {library.kind, library.name, build_root(file).value_or(folder)};
  }
  if (colons != std::string_view::npos) written.remove_prefix(colons + 2);
  const std::size_t dot = written.find('.');
  name.base = written.substr(0, dot);
  if (dot != std::string_view::npos) name.overload = written.substr(dot + 1);
  return name;
}

std::span<const Operator> OperatorIndex::in(const Namespace& space) const {
  return with_key(
      all(), space, [](const QualifiedName& n) -> const auto& { return n.space; });
}

std::span<const Operator> OperatorIndex::overloads(const Namespace& space,
                                                   std::string_view base) const {
  return with_key(in(space), base, [](const QualifiedName& n) { return std::string_view(n.base); });
}

std::span<const Operator> OperatorIndex::find(const QualifiedName& name) const {
  return with_key(
      all(), name, [](const QualifiedName& n) -> const auto& { return n; });
}

bool OperatorIndex::could_define(const QualifiedName& name) const {
  return could_define(name, Search::Name);
}

bool OperatorIndex::is_hinted_at(const QualifiedName& name) const {
  return could_define(name, Search::HintedName);
}

bool OperatorIndex::could_define_overload(const Namespace& space, std::string_view base) const {
  return could_define({space, std::string(base)}, Search::AnyOverload);
}

bool OperatorIndex::could_define(const QualifiedName& name, Search search) const {
  const bool any_overload = search == Search::AnyOverload;
  const auto has_name = [&](const NamesByBase& names, bool in_same_namespace) {
    const auto found = names.find(name.base);
    if (found == names.end()) return false;
    return found->second.size() > most_guesses ||
           std::any_of(found->second.begin(), found->second.end(), [&](const QualifiedName& other) {
             return (any_overload || other.overload == name.overload) &&
                    other.space.could_be(name.space) &&
                    (in_same_namespace || other.space != name.space);
           });
  };
  if (has_name(unread_by_base_, true) || has_name(read_by_base_, false)) return true;
  const std::string local = name.local();
  if (patterns_.size() > most_guesses || local.size() > longest_compared_name) return true;
  return std::any_of(patterns_.begin(), patterns_.end(), [&](const Pattern& pattern) {
    const std::string_view glob = pattern.glob;
    return pattern.space.could_be(name.space) && (search == Search::Name || glob != "*") &&
           glob_matches(any_overload ? glob.substr(0, glob.find('.')) : glob, local);
  });
}

const std::optional<std::string>& OperatorIndex::build_root(support::FileId file) const {
  std::string_view folder = folder_of(files_[file].path);
  if (const auto known = build_roots_.find(folder); known != build_roots_.end())
    return known->second;
  std::optional<std::string>& root = build_roots_[std::string(folder)];
  for (; !has_build_file(folder); folder = folder_of(folder.substr(0, folder.size() - 1))) {
    if (folder.empty() || folder == "/" || folder == "../") return root;
  }
  return root = folder;
}

}  // namespace schemacheck::crosscheck
