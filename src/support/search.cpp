#include "support/search.hpp"

#include <cstdint>
#include <cstring>

namespace schemacheck::support {
namespace {

using Bytes = char __attribute__((vector_size(16)));

Bytes load_bytes(const char* at) {
  Bytes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

}  // namespace

// Tests a block of places at once for the word's first and last bytes.
std::size_t search(std::string_view text, std::string_view word, std::size_t from) {
  constexpr std::size_t block = 2 * sizeof(Bytes);
  if (word.empty()) return from;
  const char first = word.front();
  const char last = word.back();
  const auto fits = [&](std::size_t at) {
    return (load_bytes(&text[at]) == first) & (load_bytes(&text[at + word.size() - 1]) == last);
  };
  for (; from + word.size() + block <= text.size(); from += block) {
    const auto either = fits(from) | fits(from + sizeof(Bytes));
    std::uint64_t halves[2];
    std::memcpy(halves, &either, sizeof halves);
    if ((halves[0] | halves[1]) == 0) continue;
    const std::size_t found = text.substr(from, block + word.size() - 1).find(word);
    if (found != std::string_view::npos) return from + found;
  }
  return text.find(word, from);
}

}  // namespace schemacheck::support
