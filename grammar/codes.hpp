#pragma once

#include <string_view>

/// The codes of group `parse`. The rule table explains each.
namespace schemacheck::grammar::codes {

inline constexpr std::string_view syntax_error = "syntax-error";
inline constexpr std::string_view invalid_character = "invalid-character";
inline constexpr std::string_view invalid_name = "invalid-name";
inline constexpr std::string_view unknown_type = "unknown-type";
inline constexpr std::string_view invalid_type = "invalid-type";
inline constexpr std::string_view invalid_annotation = "invalid-annotation";
inline constexpr std::string_view invalid_default = "invalid-default";
inline constexpr std::string_view invalid_number = "invalid-number";
inline constexpr std::string_view invalid_string = "invalid-string";
inline constexpr std::string_view argument_order = "argument-order";
inline constexpr std::string_view not_in_release = "not-in-release";
inline constexpr std::string_view schema_too_long = "schema-too-long";
inline constexpr std::string_view nesting_too_deep = "nesting-too-deep";
inline constexpr std::string_view repeat_too_large = "repeat-too-large";
inline constexpr std::string_view union_too_large = "union-too-large";

}  // namespace schemacheck::grammar::codes
