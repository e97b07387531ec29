#include "grammar/scan.hpp"

#include <algorithm>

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

const char* number_end(const char* at) {
  const bool is_hex = at[0] == '0' && support::to_lower(at[1]) == 'x' &&
                      support::is_hex_digit(at[at[2] == '.' ? 3 : 2]);
  at = is_hex ? exponent_end(mantissa_end(at + 2, support::is_hex_digit), 'p')
              : exponent_end(mantissa_end(at, support::is_digit), 'e');
  return *at == 'j' ? at + 1 : at;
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
