#pragma once

#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

/// Mistakes below the level of tokens: typographic and invisible characters, foreign comments,
/// and the quotes around a pasted line.
namespace schemacheck::grammar::advice {

struct Mending {
  std::vector<Diagnostic> errors;
  /// Where the mended text is only a stand-in, in text order.
  std::vector<Span> overwritten;
};

/// Whether the text is a schema with the quotes, or the YAML key, that it was copied with.
bool is_pasted(std::string_view text);

/// Makes `copy`, a padded copy of `text`, fit for the grammar without moving any offset. Blanks
/// and comments become spaces, and each mistake is overwritten by what was meant.
Mending mend_characters(std::string_view text, char* copy);

/// Adds the mended mistakes to the errors found in the mended text, less those that they explain.
void merge_errors(Mending& mended, std::vector<Diagnostic>& errors);

}  // namespace schemacheck::grammar::advice
