#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

/// The inner loops of the lexers.
namespace schemacheck::support {

using ByteTable = std::array<bool, 256>;

template <typename Test>
constexpr ByteTable byte_table(Test test) {
  ByteTable table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte)
    table[byte] = test(static_cast<char>(byte));
  return table;
}

/// The first offset from `from` on whose byte is not in the table, or the end of the text.
inline std::size_t end_of_run(std::string_view text, std::size_t from, const ByteTable& bytes) {
  while (from < text.size() && bytes[static_cast<unsigned char>(text[from])]) ++from;
  return from;
}

using Block = std::int8_t __attribute__((vector_size(16)));

/// A bit for each of the 16 bytes from `start` that passes. `test` takes a signed byte or a block
/// of them, so it uses `&` and `|`.
template <typename Test>
[[gnu::always_inline]] inline std::uint32_t bits_of_block(const char* start, Test test) {
  Block bytes;
  std::memcpy(&bytes, start, sizeof bytes);
#ifdef __SSE2__
  return _mm_movemask_epi8(std::bit_cast<__m128i>(test(bytes)));
#else
  static_assert(std::endian::native == std::endian::little);
  constexpr Block weights{1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2> >(test(bytes) & weights);
  constexpr std::uint64_t ones = 0x0101010101010101U;  // a product sums the bytes in its highest
  return static_cast<std::uint32_t>(low * ones >> 56U | high * ones >> 56U << 8U);
#endif
}

/// Like `end_of_run`, for long runs or where the length is hard to foresee.
template <typename Test>
[[gnu::always_inline]] inline std::size_t end_of_long_run(std::string_view text, std::size_t from,
                                                          Test is_inside) {
  for (; from + sizeof(Block) <= text.size(); from += sizeof(Block)) {
    const std::uint32_t inside = bits_of_block(text.data() + from, is_inside);
    if (inside != 0xFFFF) return from + std::countr_one(inside);
  }
  while (from < text.size() && is_inside(static_cast<std::int8_t>(text[from]))) ++from;
  return from;
}

/// The first offset from `from` on that holds one of the bytes, or the end of the text.
template <char... Wanted>
[[gnu::always_inline]] inline std::size_t find_any(std::string_view text, std::size_t from) {
  return end_of_long_run(text, from, [](auto c) { return ((c == Wanted) | ...) == 0; });
}

inline std::size_t end_of_spaces(std::string_view text, std::size_t from) {
  if (from >= text.size() || text[from] != ' ') return from;
  return end_of_long_run(text, from + 1, [](auto c) { return c == ' '; });
}

/// Letters, digits, underscores and all that is not ASCII.
inline constexpr auto is_name_byte = [](auto c) {
  const auto lower = c | 0x20;
  return ((lower >= 'a') & (lower <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_') | (c < 0);
};

inline std::size_t end_of_name(std::string_view text, std::size_t from) {
  return end_of_long_run(text, from, is_name_byte);
}

}  // namespace schemacheck::support
