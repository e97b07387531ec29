#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "support/ascii.hpp"

namespace schemacheck::detail::rules {

/// The first position at which two lists differ, although each has the other's name elsewhere.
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
  const auto is_once_in_both = [&](const std::string& name) {
    return !name.empty() && std::ranges::count(left, name) == 1 &&
           std::ranges::count(right, name) == 1;
  };
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (left[i] != right[i] && is_once_in_both(left[i]) && is_once_in_both(right[i])) return i;
  }
  return std::nullopt;
}

}  // namespace schemacheck::detail::rules
