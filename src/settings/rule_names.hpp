#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace schemacheck::settings {

bool is_code_or_group(std::string_view name);

/// The group of a rule's code, or `other`.
std::string_view group_of(std::string_view code);

/// What to tell someone who wrote an unknown rule name: the nearest one, or where to look.
std::string rule_hint(std::string_view unknown);

}  // namespace schemacheck::settings
