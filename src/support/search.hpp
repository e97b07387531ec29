#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace schemacheck::support {

/// Like `text.find(word, from)`, but several times as fast as that or `memmem` for a short word.
std::size_t search(std::string_view text, std::string_view word, std::size_t from = 0);

inline bool contains(std::string_view text, std::string_view word) {
  return search(text, word) != std::string_view::npos;
}

bool contains_any(std::string_view text, const auto& words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return contains(text, word); });
}

}  // namespace schemacheck::support
