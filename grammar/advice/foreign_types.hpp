#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "grammar/tokens.hpp"

namespace schemacheck::grammar::advice {

struct Translation {
  std::string type;  // in the schema's spelling
  std::size_t end;   // the token after what was translated
  bool is_certain;
};

/// Reads a type at `start` as C++ or Python spell it, or misspelt. Without `takes_suffixes`, a
/// closing `[]`, `?` or annotation that is already right is left for the grammar.
std::optional<Translation> translate_type(const Tokens& tokens, std::size_t start,
                                          bool takes_suffixes);

/// The token after the name at `start`, which may have `::` and `.` in it.
std::size_t qualified_name_end(const Tokens& tokens, std::size_t start);

}  // namespace schemacheck::grammar::advice
