#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "support/ascii.hpp"

namespace schemacheck::detail::rules {

/// The first position of some names that have changed places with one another between two lists.
/// Case and underscores do not tell names apart.
inline std::optional<std::size_t> first_swap(std::vector<std::string> left,
                                             std::vector<std::string> right) {
  constexpr std::size_t most_names = 255;
  if (left.size() != right.size() || left.size() > most_names) return std::nullopt;
  for (std::vector<std::string>* names : {&left, &right}) {
    for (std::string& name : *names) {
      std::erase(name, '_');
      std::ranges::transform(name, name.begin(), support::to_lower);
    }
  }
  for (std::size_t first = 0; first < left.size(); ++first) {
    // The names must come round again, or they are only numbered from another start.
    for (std::size_t at = first; at >= first && at < left.size() && left[at] != right[at];) {
      const std::string& name = left[at];
      if (name.empty() || std::ranges::count(left, name) + std::ranges::count(right, name) != 2)
        break;
      at = static_cast<std::size_t>(std::ranges::find(right, name) - right.begin());
      if (at == first) return first;
    }
  }
  return std::nullopt;
}

}  // namespace schemacheck::detail::rules
