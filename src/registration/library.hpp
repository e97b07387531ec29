#pragma once

#include <cstdint>
#include <string>

#include "semantic/branches.hpp"
#include "semantic/function.hpp"
#include "semantic/operator_name.hpp"
#include "support/language.hpp"
#include "support/location.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::registration {

using semantic::Branch;
using semantic::Branches;
using semantic::DeclaredType;
using semantic::Function;
using semantic::LibraryNamespace;
using semantic::OperatorName;
using semantic::Parameter;
using semantic::recorded_branches;
using support::FileId;
using support::Location;
using support::MappedText;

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
