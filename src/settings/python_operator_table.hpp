#pragma once

#include "settings/settings.hpp"
#include "syntax/toml.hpp"

namespace schemacheck::settings {

/// Reads the value of `python-operators`.
void read_python_operators(const toml::node& node, Settings& settings);

}  // namespace schemacheck::settings
