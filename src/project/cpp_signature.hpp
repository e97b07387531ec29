#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include <schemacheck/schema.hpp>

#include "project/misfit.hpp"
#include "registration/binding.hpp"

namespace schemacheck::project {

inline constexpr std::string_view refused_on_load =
    "PyTorch refuses it, and the library cannot be loaded";

/// Compares one C++ function with a schema, as PyTorch does for that convention. `noun` is what
/// the reason calls the function.
std::optional<Misfit> cpp_misfit(const Schema& schema, const semantic::Function& kernel,
                                 registration::Binding::Convention convention,
                                 std::string_view noun = "kernel");

/// The first pair of types by which two functions that fit one schema have different signatures,
/// such as `Tensor` and `const Tensor&`. The dispatcher allows an operator only one.
std::optional<std::pair<const semantic::DeclaredType*, const semantic::DeclaredType*>>
signature_difference(const semantic::Function& left, const semantic::Function& right);

}  // namespace schemacheck::project
