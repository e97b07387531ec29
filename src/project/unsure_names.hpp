#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "project/names.hpp"

namespace schemacheck::project {

/// The names that a project may define although no operator is known to have them.
class UnsureNames {
 public:
  enum class Search : std::uint8_t {
    Name,
    HintedName,   // not by a definition that shows nothing of its name
    AnyOverload,  // the same, for any overload
  };

  /// Adds a definition that could not be read. `*` in the name stands for anything.
  void add_unread(const QualifiedName& name);
  /// Adds an operator that was read. It counts for each other namespace that its own may turn out
  /// to be.
  void add_read(const QualifiedName& name) { read_[name.base].insert(name); }
  /// Records that a sub-project's build gives this namespace, so no other sub-project's unknown one
  /// can be it.
  void claim(const Namespace& space, std::string_view sub_project) {
    builders_[space].emplace(sub_project);
  }

  [[nodiscard]] bool has(const QualifiedName& name, Search search) const;

 private:
  struct Pattern {
    Namespace space;
    std::string glob;

    friend auto operator<=>(const Pattern&, const Pattern&) = default;
  };
  using NamesByBase = std::map<std::string, std::set<QualifiedName>, std::less<>>;

  [[nodiscard]] bool could_be(const Namespace& unsure, const Namespace& asked) const;

  std::map<Namespace, std::set<std::string>> builders_;
  NamesByBase read_;
  NamesByBase unread_;
  std::set<Pattern> patterns_;
};

/// The name that a schema which does not parse was probably meant to have, as a pattern.
std::string name_of_broken(std::string_view schema);

}  // namespace schemacheck::project
