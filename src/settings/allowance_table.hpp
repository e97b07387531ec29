#pragma once

#include <string_view>
#include <vector>

#include "settings/allowance.hpp"
#include "syntax/toml.hpp"

namespace schemacheck::settings {

inline constexpr std::string_view allow_breaking_key = "allow-breaking";

/// Reads the value of `allow-breaking` in the settings file `text`.
std::vector<Allowance> read_allowances(const toml::node& node, std::string_view text);

}  // namespace schemacheck::settings
