#include "support/search.hpp"

#include <bit>
#include <cstdint>
#include <cstring>

namespace schemacheck::support {
namespace {

static_assert(std::endian::native == std::endian::little);

using Narrow = char __attribute__((vector_size(16)));
using Wide = char __attribute__((vector_size(32)));

/// Tests a block of places at once for the word's first, middle and last bytes.
template <typename Bytes>
[[gnu::always_inline]] inline std::size_t search_blocks(std::string_view text,
                                                        std::string_view word, std::size_t from) {
  using Lanes = std::uint64_t;
  constexpr std::size_t block = 4 * sizeof(Bytes);
  const std::size_t middle = word.size() / 2;
  const std::size_t last = word.size() - 1;
  for (; from + last + block <= text.size(); from += block) {
    Bytes fits[4];
#pragma GCC unroll 4
    for (std::size_t part = 0; part < 4; ++part) {
      const char* const start = text.data() + from + part * sizeof(Bytes);
      Bytes bytes[3];
      std::memcpy(&bytes[0], start, sizeof(Bytes));
      std::memcpy(&bytes[1], start + middle, sizeof(Bytes));
      std::memcpy(&bytes[2], start + last, sizeof(Bytes));
      fits[part] = (bytes[0] == word[0]) & (bytes[1] == word[middle]) & (bytes[2] == word[last]);
    }
    const Bytes either = fits[0] | fits[1] | fits[2] | fits[3];
    Lanes lanes[block / sizeof(Lanes)];
    std::memcpy(lanes, &either, sizeof either);
    Lanes any = 0;
    for (std::size_t part = 0; part < sizeof either / sizeof(Lanes); ++part) any |= lanes[part];
    if (any == 0) continue;
    std::memcpy(lanes, fits, sizeof fits);
    for (std::size_t part = 0; part < block / sizeof(Lanes); ++part) {
      for (Lanes left = lanes[part] & 0x0101010101010101U; left != 0; left &= left - 1) {
        const std::size_t at = from + part * sizeof(Lanes) + std::countr_zero(left) / 8;
        if (text.substr(at).starts_with(word)) return at;
      }
    }
  }
  return text.find(word, from);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::size_t search_wide(std::string_view text, std::string_view word,
                                                std::size_t from) {
  return search_blocks<Wide>(text, word, from);
}
#endif

}  // namespace

std::size_t search(std::string_view text, std::string_view word, std::size_t from) {
  if (word.empty()) return from;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return search_wide(text, word, from);
#endif
  return search_blocks<Narrow>(text, word, from);
}

}  // namespace schemacheck::support
