#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

#include "grammar/tokens.hpp"

/// Mistakes below the level of tokens: typographic and invisible characters, foreign comments,
/// the quotes around a pasted line, and line breaks.
namespace schemacheck::grammar::advice {

struct MendedText {
  /// The text with each mistake overwritten by what was meant, so that no offset moves.
  std::string text;
  std::vector<Diagnostic> errors;
  /// Where the mended text is only a stand-in, in text order.
  std::vector<Span> overwritten;
};

MendedText mend_characters(std::string_view text);

/// Adds the mended mistakes to the errors found in the mended text, less those that they explain.
void merge_errors(MendedText& mended, std::vector<Diagnostic>& errors);

/// Line breaks between tokens outside all brackets, in a schema that is otherwise right.
std::vector<Diagnostic> find_stray_line_breaks(const Tokens& tokens, std::string_view text);

}  // namespace schemacheck::grammar::advice
