#include "project/unsure_names.hpp"

#include <algorithm>

#include "support/ascii.hpp"
#include "support/paths.hpp"

namespace schemacheck::project {
namespace {

/// Past this many guesses at a name every name is possible, which keeps a look-up's cost bounded.
constexpr std::size_t most_guesses = 2048;
constexpr std::size_t longest_compared_name = 256;

}  // namespace

void UnsureNames::add_unread(const QualifiedName& name) {
  if (name.local().find('*') == std::string::npos) {
    unread_[name.base].insert(name);
  } else {
    patterns_.insert({name.space, name.local()});
  }
}

bool UnsureNames::has(const QualifiedName& name, Search search) const {
  const bool any_overload = search == Search::AnyOverload;
  const auto has_name = [&](const NamesByBase& names, bool in_same_namespace) {
    const auto found = names.find(name.base);
    if (found == names.end()) return false;
    return found->second.size() > most_guesses ||
           std::any_of(found->second.begin(), found->second.end(), [&](const QualifiedName& other) {
             return (any_overload || other.overload == name.overload) &&
                    could_be(other.space, name.space) &&
                    (in_same_namespace || other.space != name.space);
           });
  };
  if (has_name(unread_, true) || has_name(read_, false)) return true;
  const std::string local = name.local();
  if (patterns_.size() > most_guesses || local.size() > longest_compared_name) return true;
  return std::any_of(patterns_.begin(), patterns_.end(), [&](const Pattern& pattern) {
    const std::string_view glob = pattern.glob;
    return could_be(pattern.space, name.space) && (search == Search::Name || glob != "*") &&
           support::glob_matches(any_overload ? glob.substr(0, glob.find('.')) : glob, local);
  });
}

bool UnsureNames::could_be(const Namespace& unsure, const Namespace& asked) const {
  const auto builders = builders_.find(asked);
  if (unsure.kind == Namespace::Kind::FromBuild && builders != builders_.end()) {
    return builders->second.contains(unsure.sub_project);
  }
  return unsure.could_be(asked);
}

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
  const std::size_t colons = std::count(name.begin(), name.end(), ':');
  const bool is_well_formed = colons == 0 || (colons == 2 && name.find("::") != std::string::npos);
  return name.empty() || !is_well_formed ? "*" : name;
}

}  // namespace schemacheck::project
