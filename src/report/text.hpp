#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "display/palette.hpp"
#include "display/text.hpp"
#include "support/counted.hpp"

/// The words and colours of all text formats.
namespace schemacheck::report {

using display::is_unsafe_to_show, display::label_of, display::name_of, display::printable;
using display::Palette, display::Style;
namespace style = display::style;

using support::counted;

}  // namespace schemacheck::report
