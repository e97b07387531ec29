#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::display {

/// The parameters of a terminal's "select graphic rendition" sequence.
using Style = std::string_view;

namespace style {
inline constexpr Style bold = "1";
inline constexpr Style error = "1;31";
inline constexpr Style good = "1;32";
inline constexpr Style warning = "1;33";
inline constexpr Style frame = "1;34";
inline constexpr Style note = "1;36";

constexpr Style of(Severity severity) {
  return severity == Severity::Error ? error : severity == Severity::Warning ? warning : note;
}
}  // namespace style

struct Palette {
  bool has_color = false;

  [[nodiscard]] std::string paint(Style style, std::string_view text) const {
    return has_color ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
  }
};

}  // namespace schemacheck::display
