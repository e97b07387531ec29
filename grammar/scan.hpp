#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "support/ascii.hpp"

/// Where each kind of token ends. The text must be followed by `text_padding` NUL bytes, which
/// stop every scan without a bounds check. `last` tells them from a NUL in a string or a comment.
namespace schemacheck::grammar {

inline constexpr std::size_t text_padding = 16;

/// The end of the run of letters, digits and underscores at `at`.
inline const char* word_end(const char* at) {
#if defined(__SSE2__)
  const auto within = [](__m128i bytes, char low, char count) {
    const __m128i shifted = _mm_add_epi8(bytes, _mm_set1_epi8(static_cast<char>(0x80 - low)));
    return _mm_cmplt_epi8(shifted, _mm_set1_epi8(static_cast<char>(0x80 + count)));
  };
  for (;; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const __m128i letters = within(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 26);
    const __m128i others =
        _mm_or_si128(within(bytes, '0', 10), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')));
    const auto mask = static_cast<unsigned>(_mm_movemask_epi8(_mm_or_si128(letters, others)));
    if (mask != 0xFFFF) [[likely]] {
      return at + static_cast<unsigned>(__builtin_ctz(~mask));
    }
  }
#else
  while (support::is_word_part(*at)) ++at;
  return at;
#endif
}

/// Whether `c` may start white space, a comment or a line continuation.
constexpr bool may_start_blank(char c) {
  return (static_cast<unsigned char>(c - 1) < '#' && c != '!' && c != '"') || c == '\\';
}

/// Skips white space, line breaks, comments and line continuations.
const char* blanks_end(const char* at, const char* last);

/// Of a string that is never closed: the first line break that no backslash continues.
const char* open_string_end(const char* at, const char* last);

/// Whether the text has more than printable ASCII, or what may start a comment or a continuation.
bool has_unusual_bytes(std::string_view text);

constexpr bool starts_number(const char* at) {
  return support::is_digit(at[0]) || (at[0] == '.' && support::is_digit(at[1]));
}

/// What C's `strtod` takes from `at`, where a number starts, and then one `j`.
const char* number_end(const char* at);

/// The end of the string that opens at `at`, or null if it is never closed.
const char* string_end(const char* at, const char* last);

/// 3 for a triple-quoted string, otherwise 1.
constexpr std::uint32_t quote_length(const char* at) {
  return at[1] == at[0] && at[2] == at[0] ? 3 : 1;
}

}  // namespace schemacheck::grammar
