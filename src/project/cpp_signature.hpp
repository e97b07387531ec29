#pragma once

#include <optional>
#include <string_view>

#include <schemacheck/schema.hpp>

#include "project/misfit.hpp"
#include "registration/binding.hpp"

namespace schemacheck::project {

inline constexpr std::string_view refused_on_load =
    "PyTorch refuses it, and the library cannot be loaded";

/// Compares one C++ function with a schema, as PyTorch does for that convention.
std::optional<Misfit> cpp_misfit(const Schema& schema, const semantic::Function& kernel,
                                 registration::Binding::Convention convention);

}  // namespace schemacheck::project
