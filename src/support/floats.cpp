#include "support/floats.hpp"

#include <locale.h>
#if __has_include(<xlocale.h>)
#include <xlocale.h>
#endif

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <new>

#include <fmt/format.h>

namespace schemacheck::support {

// `std::from_chars` for doubles needs macOS 26, and disagrees with `strtod` on what is in range.
FloatPrefix read_float_prefix(std::string_view text) {
  fmt::memory_buffer terminated;  // which allocates only for a very long number
  terminated.append(text);
  terminated.push_back('\0');
  const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (c_locale == nullptr) throw std::bad_alloc();
  char* end = nullptr;
  errno = 0;
  const double value = strtod_l(terminated.data(), &end, c_locale);
  const FloatPrefix read{value, static_cast<std::size_t>(end - terminated.data()), errno != 0};
  freelocale(c_locale);
  return read;
}

std::optional<double> read_float(std::string_view text) {
  const auto [value, length, is_out_of_range] = read_float_prefix(text);
  const bool is_lost = is_out_of_range && (value == 0 || std::isinf(value));
  return length == 0 || length != text.size() || is_lost ? std::nullopt : std::optional(value);
}

}  // namespace schemacheck::support
