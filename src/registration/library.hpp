#pragma once

#include <cstdint>
#include <string>

#include "semantic/branches.hpp"
#include "semantic/function.hpp"
#include "support/language.hpp"
#include "support/location.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::registration {

using semantic::Branch;
using semantic::Branches;
using semantic::DeclaredType;
using semantic::Function;
using semantic::Parameter;
using semantic::recorded_branches;
using semantic::Returned;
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

}  // namespace schemacheck::registration
