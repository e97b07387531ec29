#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::display {

/// A source line as a terminal shows it, and the row of marks that goes under it.
struct SnippetLine {
  std::uint32_t number = 0;  // 0 stands for lines that are left out
  std::string text{};
  std::string underline{};
};

/// The lines that `mark` touches, from line `number` on, each cut to `width` columns around it.
/// Of a long line it reads only what is near the mark.
std::vector<SnippetLine> snippet(std::string_view text, std::uint32_t number, Span mark,
                                 char mark_character, std::size_t width);

/// Whether the edits are in order and inside the text.
bool fits(const Fix& fix, std::string_view text);

/// The snippet of the text after a fix that fits it, whose first edit starts on line `number`.
std::vector<SnippetLine> fixed_snippet(std::string_view text, std::uint32_t number, const Fix& fix,
                                       std::size_t width);

}  // namespace schemacheck::display
