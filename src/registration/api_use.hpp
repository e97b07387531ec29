#pragma once

#include <optional>
#include <string_view>

#include "registration/definition.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration {

/// Whether some of the releases lack a name of PyTorch's API, as `torch::releases_with` spells it.
/// A name that the table does not have is lacking if it is a tag or a keyword.
bool is_lacking(std::string_view name, TorchRange supported);

/// The refusal for a use of such a name, unless the guard keeps those releases away from it.
std::optional<Refusal> refuse_api_use(std::string_view name, Location where, TorchRange supported,
                                      const torch::ReleaseGuard& guard);

}  // namespace schemacheck::registration
