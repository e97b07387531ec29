#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/language.hpp"
#include "support/location.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::extract {

using support::FileId;
using support::Location;
using support::MappedText;

/// The namespace of the library that a `def` or an `impl` is called on.
struct LibraryNamespace {
  enum class Kind : std::uint8_t {
    Unknown,    // the library object comes from elsewhere
    Literal,    // `name` is the namespace
    FromBuild,  // `name` has `{MACRO}` for each part that the build gives, as in `{NAME}_cache`
  };

  Kind kind = Kind::Unknown;
  std::string name{};
  Location where{};  // of the name, or for an unknown one of whatever introduces the library
};

/// An operator as a binding or a call names it.
struct OperatorName {
  MappedText written;  // `name.overload`, with `ns::` if that is given apart from any library
  LibraryNamespace library{};
};

/// One arm of a conditional (`#if`, Python's `if` or `try`, a YAML section, a function that may
/// never be called) around a statement. Two statements surely run together only if the branches of
/// one begin with all the branches of the other.
struct Branch {
  std::uint32_t conditional = 0;  // unique within one `Facts`; `Branch{}` is no condition at all
  std::uint32_t arm = 0;

  friend constexpr auto operator<=>(Branch, Branch) = default;
};

/// Outermost first.
using Branches = std::vector<Branch>;

/// What a statement records of the `open` branches around it, so that deep nesting costs linear
/// memory. Past the limit the innermost stands for all the rest, which can hide a duplicate but
/// never invents one.
inline Branches recorded_branches(const Branches& open) {
  constexpr std::size_t max_branches = 16;
  if (open.size() <= max_branches) return open;
  Branches recorded(open.begin(), open.begin() + max_branches);
  recorded.back() = open.back();
  return recorded;
}

/// `TORCH_LIBRARY` and its family, or a Python `Library(...)`.
struct Library {
  enum class Kind : std::uint8_t { Def, Fragment, Impl };

  Kind kind = Kind::Def;
  LibraryNamespace library{};
  Branches branches{};
  support::Language language = support::Language::Cpp;
  bool is_stable_abi = false;
  /// A local of a Python function that defines operators on it and keeps no reference to it.
  bool dies_with_function = false;
};

}  // namespace schemacheck::extract
