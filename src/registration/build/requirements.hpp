#pragma once

#include <optional>
#include <string_view>

#include <schemacheck/options.hpp>

namespace schemacheck::registration::build {

/// The files that may require PyTorch. The first that does is believed.
inline constexpr std::string_view requirement_files[] = {"pyproject.toml", "setup.py", "setup.cfg",
                                                         "requirements.txt"};

/// The oldest release that one of those allows, as `torch>=2.4` does. Of several requirements,
/// which may be for different platforms, the strictest counts.
std::optional<TorchVersion> oldest_required(std::string_view name, std::string_view text);

}  // namespace schemacheck::registration::build
