#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace schemacheck::syntax::cpp {

/// The first offset from `from` on that holds one of the bytes, or the end of the text. It tests
/// sixteen at once.
template <char... Wanted>
std::size_t find_any(std::string_view text, std::size_t from) {
  using Bytes = char __attribute__((vector_size(16)));
  for (; from + sizeof(Bytes) <= text.size(); from += sizeof(Bytes)) {
    Bytes bytes;
    std::memcpy(&bytes, text.data() + from, sizeof bytes);
    const auto hits = ((bytes == Wanted) | ...);
    std::uint64_t halves[2];
    std::memcpy(halves, &hits, sizeof halves);
    if ((halves[0] | halves[1]) == 0) continue;
    if constexpr (std::endian::native != std::endian::little) break;
    const int bit = halves[0] != 0 ? std::countr_zero(halves[0]) : 64 + std::countr_zero(halves[1]);
    return from + static_cast<std::size_t>(bit / 8);
  }
  while (from < text.size() && ((text[from] != Wanted) && ...)) ++from;
  return from;
}

}  // namespace schemacheck::syntax::cpp
