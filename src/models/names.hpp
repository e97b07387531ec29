#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "support/text.hpp"

/// The names and patterns of models.
namespace schemacheck::models {

using support::split;
using support::trimmed;

inline constexpr std::size_t max_names = 10'000;

bool is_name_character(char character);

/// With `.` for `::`, so that one entry can serve both languages.
std::string normalised(std::string_view name);
/// `a::{b,c} d` gives `a.b`, `a.c` and `d`. Empty if it is malformed or past the limit.
std::optional<std::vector<std::string>> expanded_names(std::string_view text);
/// What the last `*` of the pattern stands for, if the name matches.
std::optional<std::string_view> match(std::string_view pattern, std::string_view name);

}  // namespace schemacheck::models
