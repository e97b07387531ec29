#pragma once

#include <cstdint>
#include <string>

#include "support/location.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::semantic {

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

}  // namespace schemacheck::semantic
