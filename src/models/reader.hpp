#pragma once

#include <string_view>
#include <vector>

#include "models/model.hpp"
#include "syntax/toml.hpp"

namespace schemacheck::models {

/// Reads the value of `models`. Throws `std::runtime_error` with the position of a mistake.
std::vector<Entry> read_entries(const toml::node& node);
/// The same for `python-operators`, another spelling of entries with `defines`.
std::vector<Entry> read_python_operators(const toml::node& node);

/// The entries of the built-in file with that name, or of all of them.
std::vector<Entry> built_in_entries(std::string_view file = {});

}  // namespace schemacheck::models
