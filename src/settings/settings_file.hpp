#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"

/// `schemacheck.toml`, and `[tool.schemacheck]` in `pyproject.toml`.
/// Each function throws `std::runtime_error` with the position of a mistake.
namespace schemacheck::settings {

/// Applies a settings file's text. Gives false for a `pyproject.toml` that has no table of ours.
bool apply_text(std::string_view text, const std::string& path, Settings& settings);

void apply_file(const std::string& path, Settings& settings);

/// Applies the first settings file in or above the folder that holds all of `paths`, or failing
/// that, the current folder.
void apply_nearest_file(const std::vector<std::string>& paths, Settings& settings);

}  // namespace schemacheck::settings
