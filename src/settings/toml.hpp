#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "syntax/toml.hpp"

/// Reading values of a settings file. Each function throws `std::runtime_error` with the position
/// of a mistake.
namespace schemacheck::settings {

[[noreturn]] void fail_at(const toml::source_region& where, std::string_view message);

/// `what` is the kind of key, such as `setting`.
void require_known_keys(const toml::table& table, std::span<const std::string_view> known,
                        std::string_view what);

/// The items of an array of strings.
std::vector<std::string> strings_of(const toml::node& node, std::string_view key);

}  // namespace schemacheck::settings
