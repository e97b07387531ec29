#pragma once

#include <span>

#include "project/effects/call.hpp"
#include "project/effects/variables.hpp"

/// What the parameters of a function make of the values that they are given.
namespace schemacheck::project::effects {

/// Records what the declared types say of each tensor or pointer: that it is `const`, or that it is
/// not where most are.
void apply_constness(std::span<const Receiver> receivers, Values& values);
Value as_pointers(const Value& value);
/// Fills in the literal default of each parameter that the call omits.
void apply_defaults(const registration::Body& body, std::span<const Receiver> receivers,
                    const Call& call, Values& values);
Receivers receivers_of_lambda(const Frame& frame, const registration::Node& lambda);

}  // namespace schemacheck::project::effects
