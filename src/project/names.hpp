#pragma once

#include <compare>
#include <string>
#include <string_view>

#include <schemacheck/schema.hpp>
#include "registration/library.hpp"

namespace schemacheck::project {

/// An operator's namespace, as far as the sources, the build and the settings tell it.
struct Namespace {
  using Kind = registration::LibraryNamespace::Kind;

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

  /// Splits `[ns::]base[.overload]`. `library` serves unless a whole namespace is written.
  static QualifiedName of(std::string_view written, Namespace library);
  /// The name that a schema defines in a library.
  static QualifiedName of(const Schema& schema, Namespace library);

  /// `base.overload`.
  [[nodiscard]] std::string local() const;
  /// For messages: `ns::base.overload`, without the namespace unless it is literal.
  [[nodiscard]] std::string display() const;

  friend auto operator<=>(const QualifiedName&, const QualifiedName&) = default;
};

}  // namespace schemacheck::project
