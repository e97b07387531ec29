#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "semantic/cpp/files.hpp"
#include "syntax/cpp/outline.hpp"

namespace schemacheck::semantic::cpp {

using syntax::cpp::Declaration;
using syntax::cpp::Name;
using syntax::cpp::Path;
using Declarations = std::vector<const Declaration*>;
using DeclarationKind = syntax::cpp::Head::Kind;

/// Where a name is used.
struct Context {
  FileId file = 0;
  std::span<const std::string_view> scope{};
  std::span<const std::string_view> template_parameters{};
  std::span<const Name> usings{};     // the namespaces that a block brings in
  const Declaration* self = nullptr;  // which the name cannot mean, such as the alias that it is in
  const Declaration* owner = nullptr;  // the class whose bases are in scope
  /// Failing all else, take any visible function or class whose full name ends so. It stands in
  /// for argument-dependent lookup.
  bool is_lenient = false;
};

/// Inside a declaration.
Context context_in(const Declaration& declaration);

/// With neither member, a name is a template parameter, or past a limit.
struct LookupResult {
  Declarations found{};
  Name external{};
};

/// One search for what a name means, among what a file and its headers declare.
class Resolver {
 public:
  enum class Wanted : std::uint8_t { Anything, Types };

  explicit Resolver(const Files& files) : files_(files) {}

  /// The declarations that the name itself has, which may be aliases.
  LookupResult find(const Context& context, const Name& name, Wanted wanted);
  /// The functions or classes behind those.
  LookupResult resolve(const Context& context, const Name& name, Wanted wanted);
  /// A class's own members with the name, or else those of its bases.
  Declarations members(const Declaration& owner, std::string_view name);
  /// What each direct base resolves to.
  std::vector<LookupResult> bases(const Declaration& owner);
  /// All with that last name, in the file and its headers.
  [[nodiscard]] Declarations visible(FileId file, std::string_view name, Wanted wanted) const;
  /// Those of the candidates that the name means in the context, by scope and `using namespace`.
  [[nodiscard]] Declarations innermost(const Context& context, const Name& name,
                                       const Declarations& candidates) const;

  /// The full names that an external name may have in the context.
  [[nodiscard]] std::vector<std::string> full_names(const Context& context, const Name& name) const;

 private:
  LookupResult find_through_qualifier(const Context& context, const Name& name, Wanted wanted);
  bool spend();

  const Files& files_;
  unsigned steps_ = 0;
};

/// Whether the declaration's scope ends with the name's qualifiers.
bool has_qualifiers(const Declaration& declaration, const Name& name);
bool is_constructor(const Declaration& declaration);

}  // namespace schemacheck::semantic::cpp
