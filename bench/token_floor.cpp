#include "bench/peers.hpp"
#include "support/ascii.hpp"

std::size_t schemacheck::bench::count_tokens(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char first = text[at++];
    if (first == ' ') continue;
    ++count;
    if (!support::is_word_part(first)) continue;
    while (at < text.size() && support::is_word_part(text[at])) ++at;
  }
  return count;
}
