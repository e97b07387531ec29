#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "display/palette.hpp"
#include "display/text.hpp"

/// The words and colours of all text formats.
namespace schemacheck::report {

using display::is_unsafe_to_show, display::label_of, display::name_of, display::printable;
using display::Palette, display::Style;
namespace style = display::style;

/// `1 file`, `2 files`.
inline std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view ending = count == 1 ? "" : noun.ends_with('x') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, ending);
}

}  // namespace schemacheck::report
