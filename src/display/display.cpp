#include <schemacheck/display.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "display/excerpts.hpp"
#include "display/snippet.hpp"
#include "support/line_column.hpp"

namespace schemacheck {

LineColumn locate(std::string_view text, std::size_t offset) noexcept {
  if (offset < text.size()) {
    offset = support::character_around(text, static_cast<std::uint32_t>(offset)).begin;
  }
  return support::after({}, text.substr(0, offset));
}

std::string render(std::string_view text, const Diagnostic& diagnostic,
                   const RenderOptions& options) {
  std::vector<display::Spot> spots;
  const auto add = [&](Span span, std::string_view message) {
    span.begin = static_cast<std::uint32_t>(std::min<std::size_t>(span.begin, text.size()));
    span.end = std::max(span.begin, span.end);
    spots.push_back({text, span, locate(text, span.begin), options.file, message});
  };
  add(diagnostic.span, {});
  for (const Note& note : diagnostic.notes) {
    if (note.span) add(*note.span, note.message);
  }
  const bool has_edits = diagnostic.fix && !diagnostic.fix->edits.empty();
  const LineColumn fixed = locate(text, has_edits ? diagnostic.fix->edits.front().span.begin : 0);
  return display::excerpts(diagnostic, spots, fixed.line, "the text becomes", options.color,
                           std::min<std::size_t>(options.width, UINT32_MAX));
}

std::string apply_fix(std::string_view text, const Fix& fix) {
  if (!display::fits(fix, text)) throw std::invalid_argument("the fix was made for another text");
  std::string fixed;
  std::size_t copied = 0;
  for (const Edit& edit : fix.edits) {
    fixed.append(text, copied, edit.span.begin - copied).append(edit.text);
    copied = edit.span.end;
  }
  return std::move(fixed.append(text, copied));
}

}  // namespace schemacheck
