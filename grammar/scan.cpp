#include "grammar/scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace schemacheck::grammar {
namespace {

template <typename IsDigit>
const char* mantissa_end(const char* at, IsDigit is_digit) {
  while (is_digit(*at)) ++at;
  if (*at != '.') return at;
  ++at;
  while (is_digit(*at)) ++at;
  return at;
}

const char* exponent_end(const char* at, char marker) {
  if (support::to_lower(*at) != marker) return at;
  const char* digits = at + (at[1] == '+' || at[1] == '-' ? 2 : 1);
  if (!support::is_digit(*digits)) return at;
  while (support::is_digit(*digits)) ++digits;
  return digits;
}

}  // namespace

const char* blanks_end(const char* at, const char* last) {
  while (true) {
    if (support::is_blank(*at) || *at == '\n') {
      ++at;
    } else if (*at == '\\' && at[1] == '\n') {
      at += 2;
    } else if (*at == '#') {
      at = std::find(at, last, '\n');
    } else {
      return at;
    }
  }
}

bool has_unusual_bytes(std::string_view text) {
  using Block = std::int8_t __attribute__((vector_size(text_padding)));
  constexpr Block lanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Block found{};
  for (std::size_t at = 0; at < text.size(); at += sizeof(Block)) {
    Block bytes;
    std::memcpy(&bytes, text.data() + at, sizeof bytes);
    Block unusual =
        (bytes < ' ') | (bytes == 0x7F) | (bytes == '#') | (bytes == '/') | (bytes == '\\');
    if (text.size() - at < sizeof(Block))
      unusual &= lanes < static_cast<std::int8_t>(text.size() - at);
    found |= unusual;
  }
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
  return (halves[0] | halves[1]) != 0;
}

const char* number_end(const char* at) {
  const bool is_hex = at[0] == '0' && support::to_lower(at[1]) == 'x' &&
                      support::is_hex_digit(at[at[2] == '.' ? 3 : 2]);
  at = is_hex ? exponent_end(mantissa_end(at + 2, support::is_hex_digit), 'p')
              : exponent_end(mantissa_end(at, support::is_digit), 'e');
  return *at == 'j' ? at + 1 : at;
}

const char* open_string_end(const char* at, const char* last) {
  while (at < last && *at != '\n') at += *at == '\\' ? 2 : 1;
  return std::min(at, last);
}

const char* string_end(const char* at, const char* last) {
  const char quote = *at;
  const std::uint32_t quotes = quote_length(at);
  for (at += quotes; at < last; ++at) {
    if (*at == '\\') {
      ++at;
    } else if (*at == '\n' && quotes == 1) {
      return nullptr;
    } else if (*at == quote && (quotes == 1 || quote_length(at) == 3)) {
      return at + quotes;
    }
  }
  return nullptr;
}

}  // namespace schemacheck::grammar
