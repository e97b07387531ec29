#include "support/floats.hpp"

#include <locale.h>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <new>
#include <string>

namespace schemacheck::support {

// `std::from_chars` for doubles needs macOS 26, and disagrees with `strtod` on what is in range.
FloatPrefix read_float_prefix(std::string_view text) {
  const std::string terminated(text);
  const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (c_locale == nullptr) throw std::bad_alloc();
  char* end = nullptr;
  errno = 0;
  const double value = strtod_l(terminated.c_str(), &end, c_locale);
  const FloatPrefix read{value, static_cast<std::size_t>(end - terminated.c_str()), errno != 0};
  freelocale(c_locale);
  return read;
}

std::optional<double> read_float(std::string_view text) {
  const auto [value, length, is_out_of_range] = read_float_prefix(text);
  const bool is_lost = is_out_of_range && (value == 0 || std::isinf(value));
  return length == 0 || length != text.size() || is_lost ? std::nullopt : std::optional(value);
}

}  // namespace schemacheck::support
