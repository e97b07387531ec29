#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace schemacheck::support {

/// `1 value` or `2 values`.
inline std::string counted(std::size_t count, std::string_view noun) {
  const std::string_view ending = count == 1 ? "" : noun.ends_with('x') ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, ending);
}

}  // namespace schemacheck::support
