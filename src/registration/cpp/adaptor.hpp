#pragma once

#include "registration/binding.hpp"
#include "registration/cpp/expression.hpp"

/// What stands between a registration and the function that it names.
namespace schemacheck::registration::cpp {

/// What `adaptor(&f)` does to the signature of `f`.
Binding::Convention convention_behind(const Function& adaptor);

/// The `&f` of `adaptor<&f>` or `Adaptor<&f>::call`, with whatever follows it; or no tokens.
Tokens adapted_function(const Reference& reference);
/// What the variadic `call` of `Adaptor<&f>::call` does to the signature of `f`.
Binding::Convention convention_through(const Function& call);

}  // namespace schemacheck::registration::cpp
