#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <schemacheck/diagnostic.hpp>

#include "support/utf8.hpp"

namespace schemacheck::display {

/// Whether a character could drive a terminal, end a line or reorder the text around it.
bool is_unsafe_to_show(support::CodePoint character);

/// The terminal columns of a character that is safe to show.
std::size_t width_of(char32_t character);

/// The escape that stands for the character at `offset`, or nothing if it can be shown as it is.
std::string escape_at(std::string_view text, std::size_t offset);

/// Users' text on one line and in valid UTF-8, with an escape for each unsafe character.
std::string printable(std::string_view text);

constexpr std::string_view name_of(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

constexpr std::string_view label_of(const Note& note) {
  return note.kind == Note::Kind::Help ? "help" : "note";
}

}  // namespace schemacheck::display
