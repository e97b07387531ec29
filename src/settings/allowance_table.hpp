#pragma once

#include <string_view>
#include <vector>

#include <toml++/toml.h>

#include "settings/allowance.hpp"

namespace schemacheck::settings {

inline constexpr std::string_view allow_breaking_key = "allow-breaking";

/// Throws, naming the place.
using Reject = void (*)(const toml::source_region& where, std::string_view message);

/// Reads the value of `allow-breaking` in the settings file `text`.
std::vector<Allowance> read_allowances(const toml::node& node, std::string_view text,
                                       Reject reject);

}  // namespace schemacheck::settings
