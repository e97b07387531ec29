#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace schemacheck::support {

struct FloatPrefix {
  double value = 0;
  std::size_t length = 0;        // 0 if no number starts the text
  bool is_out_of_range = false;  // it overflows, or underflows inexactly
};

/// What `strtod` reads from the start of `text` in the "C" locale, whatever the process has.
FloatPrefix read_float_prefix(std::string_view text);

/// The whole text as a number. Empty also if it is too large, or too small to differ from 0.
std::optional<double> read_float(std::string_view text);

}  // namespace schemacheck::support
