#include <array>

#include "bench/peers.hpp"
#include "src/support/ascii.hpp"

std::size_t schemacheck::bench::count_tokens(std::string_view text) {
  static constexpr auto is_word_part = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) table[c] = support::is_word_part(static_cast<char>(c));
    return table;
  }();
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto first = static_cast<unsigned char>(text[at++]);
    if (first == ' ') continue;
    ++count;
    if (!is_word_part[first]) continue;
    while (at < text.size() && is_word_part[static_cast<unsigned char>(text[at])]) ++at;
  }
  return count;
}
