#pragma once

#include <cstdint>
#include <string_view>

#include <schemacheck/display.hpp>

#include "support/utf8.hpp"

namespace schemacheck::support {

/// Where one stands after reading the whole characters `passed` from `start` on.
inline LineColumn after(LineColumn start, std::string_view passed) {
  // Neither of the two counting loops ends early, so that compilers vectorise them.
  std::uint32_t breaks = 0;
  for (const char byte : passed) breaks += byte == '\n' ? 1 : 0;
  if (breaks > 0) {
    start = {start.line + breaks, 1};
    passed.remove_prefix(passed.rfind('\n') + 1);
  }
  unsigned char bits = 0;
  for (const char byte : passed) bits |= static_cast<unsigned char>(byte);
  if (bits < 0x80) return {start.line, start.column + static_cast<std::uint32_t>(passed.size())};
  for (; !passed.empty(); ++start.column) passed.remove_prefix(decode_utf8(passed).length);
  return start;
}

}  // namespace schemacheck::support
