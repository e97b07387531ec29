#pragma once

#include "registration/cpp/lookup.hpp"
#include "semantic/function.hpp"

namespace schemacheck::registration::cpp {

/// In `resolved`, a class of the project has its full name from `::`, and a name that could be
/// several types, such as a template parameter, follows a `?`.
DeclaredType declared_type(const Files& files, const Place& place, syntax::cpp::Tokens type);

}  // namespace schemacheck::registration::cpp
