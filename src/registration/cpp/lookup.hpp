#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "registration/cpp/files.hpp"
#include "syntax/cpp/outline.hpp"

namespace schemacheck::registration::cpp {

using syntax::cpp::Declaration;
using syntax::cpp::Name;
using syntax::cpp::Path;
using Declarations = std::vector<const Declaration*>;
using DeclarationKind = syntax::cpp::Head::Kind;

/// Where a name is used.
struct Place {
  FileId file = 0;
  std::span<const std::string_view> scope{};
  std::span<const std::string_view> template_parameters{};
  std::span<const Name> usings{};     // the namespaces that a block brings in
  const Declaration* self = nullptr;  // which the name cannot mean, such as the alias that it is in
  const Declaration* owner = nullptr;  // the class whose bases are in scope
  /// Failing all else, take any function or class in sight whose full name ends so. It stands in
  /// for argument-dependent lookup.
  bool is_lenient = false;
};

/// Inside a declaration.
Place place_in(const Declaration& declaration);

/// With neither member, a name is a template parameter, or past a limit.
struct Lookup {
  Declarations found{};
  Name outside{};
};

/// One search for what a name means, among what a file and its headers declare.
class Finder {
 public:
  enum class Wanted : std::uint8_t { Anything, Types };

  explicit Finder(const Files& files) : files_(files) {}

  /// The declarations that the name itself has, which may be aliases.
  Lookup find(const Place& place, const Name& name, Wanted wanted);
  /// The functions or classes behind those.
  Lookup resolve(const Place& place, const Name& name, Wanted wanted);
  /// A class's own members with the name, or else those of its bases.
  Declarations members(const Declaration& owner, std::string_view name);
  Declarations bases(const Declaration& owner);
  /// All with that last name, in the file and its headers.
  [[nodiscard]] Declarations in_sight(FileId file, std::string_view name, Wanted wanted) const;
  /// Those of the candidates that the name means at the place, by scope and `using namespace`.
  [[nodiscard]] Declarations innermost(const Place& place, const Name& name,
                                       const Declarations& candidates) const;

 private:
  Lookup find_through_qualifier(const Place& place, const Name& name, Wanted wanted);
  bool spend();

  const Files& files_;
  unsigned steps_ = 0;
};

/// Whether the declaration's scope ends with the name's qualifiers.
bool has_qualifiers(const Declaration& declaration, const Name& name);
bool is_constructor(const Declaration& declaration);

}  // namespace schemacheck::registration::cpp
