#pragma once

#include "semantic/cpp/lookup.hpp"
#include "semantic/function.hpp"

namespace schemacheck::semantic::cpp {

/// In `resolved`, a class of the project has its full name from `::`, and a name that could be
/// several types, such as a template parameter, follows a `?`.
DeclaredType declared_type(const Files& files, const Context& context, syntax::cpp::Tokens type);

}  // namespace schemacheck::semantic::cpp
