#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace schemacheck::syntax::list {

/// For a file that is named, and whose name promises no other language: nothing if it is plainly a
/// schema list, or else the reason, to follow "cannot check PATH: ".
std::optional<std::string> why_not_a_list(std::string_view path, std::string_view text);

/// Whether a list has an entry that is plainly a schema, and not one inside a line of code.
bool has_plain_schema(std::string_view text);

}  // namespace schemacheck::syntax::list
