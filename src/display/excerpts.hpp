#pragma once

#include <span>
#include <string>
#include <string_view>

#include <schemacheck/display.hpp>

namespace schemacheck::display {

/// A span of a text, which may be a file's.
struct Spot {
  std::string_view text;
  Span span;
  LineColumn start;
  std::string_view file{};
  std::string_view message{};  // of a place that explains the diagnostic
};

/// The display of a diagnostic. The first spot is its own, and the others explain it. Its fix, if
/// it has one, starts on `fix_line` and is introduced by `fix_heading`.
std::string excerpts(const Diagnostic& diagnostic, std::span<const Spot> spots,
                     std::uint32_t fix_line, std::string_view fix_heading, bool color,
                     std::size_t width);

}  // namespace schemacheck::display
