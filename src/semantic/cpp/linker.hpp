#pragma once

#include "semantic/cpp/lookup.hpp"

/// Finds functions in the files that a file does not include, the closest first.
namespace schemacheck::semantic::cpp {

struct Linked {
  Declarations definitions{};  // from other files
  /// Functions of the same full name that no declaration has the parameters of. They are given only
  /// for a declaration that has no definition.
  Declarations strays{};
  Declarations undefined{};
};

/// Looks for the definitions that `functions`, which `file` sees, lack.
Linked link(const Files& files, FileId file, const Declarations& functions);

/// The function, and then the closest prototypes of it.
Declarations redeclarations(const Files& files, const Declaration& function);

/// The definitions of free functions, in any namespace, whose full names end in `name`.
Declarations find_definitions(const Files& files, FileId from, const Name& name);

/// The free functions that the name would mean if the context's file saw every other. It stands in
/// for a header that cannot be found, or that relies on its includer.
Declarations find_elsewhere(const Files& files, const Context& context, const Name& name);

}  // namespace schemacheck::semantic::cpp
