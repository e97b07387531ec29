#include "workspace/glob_index.hpp"

#include <algorithm>
#include <string>

namespace schemacheck::workspace {
namespace {

/// The key of the empty run, which every text contains.
constexpr std::uint64_t empty_run = 1;

/// Visits the key of each run of up to five bytes that has none of `breaks`.
template <typename Visit>
void for_each_run(std::string_view text, std::string_view breaks, const Visit& visit) {
  constexpr std::size_t longest_run = 5;
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    std::uint64_t key = empty_run;
    for (const char c : text.substr(begin, longest_run)) {
      if (breaks.find(c) != std::string_view::npos) break;
      key = key << 8U | static_cast<unsigned char>(c);
      visit(key);
    }
  }
}

/// With a `*` for everything from the first bracket or escape to the last.
std::string without_brackets(std::string_view pattern) {
  const std::size_t first = pattern.find_first_of("[\\");
  if (first == std::string_view::npos) return std::string(pattern);
  return std::string(pattern).replace(first, pattern.find_last_of("[]\\") + 1 - first, "*");
}

}  // namespace

void GlobIndex::add(std::string_view pattern) {
  std::uint64_t best = empty_run;
  std::size_t fewest = SIZE_MAX;
  for_each_run(without_brackets(pattern), "*?/", [&](std::uint64_t key) {
    const auto filed = by_run_.find(key);
    // A short run is in more texts, and a longer one has a larger key.
    const std::size_t cost =
        (filed == by_run_.end() ? 1 : filed->second.size() + 1) * (key < empty_run << 24U ? 16 : 1);
    if (cost > fewest || (cost == fewest && key < best)) return;
    fewest = cost;
    best = key;
  });
  by_run_[best].push_back(count_++);
}

std::vector<std::uint32_t> GlobIndex::candidates(std::span<const std::string_view> names) const {
  std::vector<std::uint32_t> numbers;
  const auto take = [&](std::uint64_t key) {
    const auto filed = by_run_.find(key);
    if (filed == by_run_.end()) return;
    numbers.insert(numbers.end(), filed->second.begin(), filed->second.end());
  };
  take(empty_run);
  for (const std::string_view name : names) for_each_run(name, "", take);
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

}  // namespace schemacheck::workspace
