#pragma once

#include "registration/cpp/names.hpp"
#include "registration/facts.hpp"

namespace schemacheck::registration::cpp {

/// What a name that a registration uses may mean.
struct Callees {
  Declarations seen{};
  Declarations linked{};
};

Callees find_callees(const Files& files, const Context& context, const Name& name);

/// Fills in what a kernel expression shows: the functions, the convention and perhaps the key. A
/// lambda goes to `facts`.
void read_kernel(const Symbols& symbols, const Context& context, Tokens expression,
                 Binding& binding, Facts& facts);

}  // namespace schemacheck::registration::cpp
