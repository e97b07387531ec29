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
                    other.space.could_be(name.space) &&
                    (in_same_namespace || other.space != name.space);
           });
  };
  if (has_name(unread_, true) || has_name(read_, false)) return true;
  const std::string local = name.local();
  if (patterns_.size() > most_guesses || local.size() > longest_compared_name) return true;
  return std::any_of(patterns_.begin(), patterns_.end(), [&](const Pattern& pattern) {
    const std::string_view glob = pattern.glob;
    return pattern.space.could_be(name.space) && (search == Search::Name || glob != "*") &&
           support::glob_matches(any_overload ? glob.substr(0, glob.find('.')) : glob, local);
  });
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
  return name.empty() ? "*" : name;
}

}  // namespace schemacheck::project
