#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

#include "support/utf8.hpp"

namespace schemacheck::report {

/// Whether a character could drive a terminal, end a line or reorder the text around it.
bool is_unsafe_to_show(support::CodePoint character);

/// The escape that stands for the character at `offset`, or nothing if it can be shown as it is.
std::string escape_at(std::string_view text, std::size_t offset);

/// Users' text on one line and in valid UTF-8, with an escape for each unsafe character.
std::string printable(std::string_view text);

/// `1 file`, `2 files`.
std::string counted(std::size_t count, std::string_view noun);

std::string_view name_of(Severity severity);

}  // namespace schemacheck::report
