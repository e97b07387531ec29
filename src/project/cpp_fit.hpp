#pragma once

#include <vector>

#include <schemacheck/schema.hpp>

#include "project/misfit.hpp"
#include "registration/binding.hpp"

namespace schemacheck::project {

/// Where a C++ kernel surely does not fit the schema: one misfit for each `#if` arm in which no
/// overload can. Empty for any other binding.
std::vector<Misfit> cpp_misfits(const Schema& schema, const registration::Binding& binding);

}  // namespace schemacheck::project
