#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "crosscheck/project.hpp"

namespace schemacheck::crosscheck {

/// An operator's namespace, as far as the sources tell it.
struct Namespace {
  using Kind = sources::LibraryNamespace::Kind;

  Kind kind = Kind::Unknown;
  std::string name{};
  std::string sub_project{};  // for `Kind::FromBuild`: the build root, or else the folder

  static Namespace literal(std::string_view name) { return {Kind::Literal, std::string(name)}; }
  /// Whether the two may turn out to be one namespace when the project is built.
  [[nodiscard]] bool could_be(const Namespace& other) const;
  /// `aten`, `prim` or `prims`, where warnings about custom operators stay quiet.
  [[nodiscard]] bool is_builtin() const;

  friend auto operator<=>(const Namespace&, const Namespace&) = default;
};

struct QualifiedName {
  Namespace space;
  std::string base;
  std::string overload{};

  /// `base.overload`.
  [[nodiscard]] std::string local() const;
  /// For messages: `ns::base.overload`, without the namespace unless it is literal.
  [[nodiscard]] std::string display() const;

  friend auto operator<=>(const QualifiedName&, const QualifiedName&) = default;
};

/// One static definition. It points into the files that the index was built from.
struct Operator {
  QualifiedName name;
  support::FileId file = 0;
  const sources::Definition* definition = nullptr;
  const Schema* schema = nullptr;

  /// Where the file spells `name.overload`.
  [[nodiscard]] Span name_span() const;
};

/// The operators that a project defines, and what is known of those it defines dynamically.
class OperatorIndex {
 public:
  /// `files` must outlive the index.
  explicit OperatorIndex(const std::vector<File>& files);

  /// The full name that `[ns::]base[.overload]` has when given to `library` in `file`.
  [[nodiscard]] QualifiedName resolve(support::FileId file,
                                      const sources::LibraryNamespace& library,
                                      std::string_view written) const;
  /// Every definition that parses, by name and then in file order.
  [[nodiscard]] std::span<const Operator> all() const { return operators_; }
  [[nodiscard]] std::span<const Operator> in(const Namespace& space) const;
  [[nodiscard]] std::span<const Operator> overloads(const Namespace& space,
                                                    std::string_view base) const;
  [[nodiscard]] std::span<const Operator> find(const QualifiedName& name) const;

  /// Whether something that `find` does not return may define the name: a skipped or broken
  /// schema, or one whose namespace is not known for sure.
  [[nodiscard]] bool could_define(const QualifiedName& name) const;
  /// The same, but only by a definition that shows some of its name.
  [[nodiscard]] bool is_hinted_at(const QualifiedName& name) const;
  /// `is_hinted_at` for any overload of the name.
  [[nodiscard]] bool could_define_overload(const Namespace& space, std::string_view base) const;

  /// The nearest folder above the file with a `setup.py`, `pyproject.toml` or `build.toml`.
  /// Like `resolve`, it is not safe to call from several threads.
  [[nodiscard]] const std::optional<std::string>& build_root(support::FileId file) const;

 private:
  struct Pattern {
    Namespace space;
    std::string glob;

    friend auto operator<=>(const Pattern&, const Pattern&) = default;
  };

  enum class Search : std::uint8_t { Name, HintedName, AnyOverload };
  using NamesByBase = std::map<std::string, std::set<QualifiedName>, std::less<>>;

  void add_file(support::FileId id);
  void add_unsure(const QualifiedName& name);
  [[nodiscard]] bool could_define(const QualifiedName& name, Search search) const;

  const std::vector<File>& files_;
  std::vector<Operator> operators_;
  NamesByBase read_by_base_;
  NamesByBase unread_by_base_;  // of schemas that are skipped or do not parse
  std::set<Pattern> patterns_;
  mutable std::map<std::string, std::optional<std::string>, std::less<>> build_roots_;  // by folder
};

}  // namespace schemacheck::crosscheck
