#include "sources/cpp/name_sketch.hpp"

#include <algorithm>
#include <functional>

#include "support/ascii.hpp"

namespace schemacheck::sources::cpp {
namespace {

/// A sketch that reaches this size is cut short, and may have any name.
constexpr std::size_t most_sketched_names = 65536;

std::string_view without_trailing_space(std::string_view text) {
  while (!text.empty() && (support::is_blank(text.back()) || text.back() == '\n')) {
    text.remove_suffix(1);
  }
  return text;
}

/// Whether a name after `before` can only be called there.
bool leads_to_call(std::string_view before) {
  before = without_trailing_space(before);
  return before.ends_with("return") || before.ends_with("->") || before.ends_with('=') ||
         before.ends_with('(');
}

}  // namespace

NameSketch::Hash NameSketch::hash_of(std::string_view name) {
  return static_cast<Hash>(std::hash<std::string_view>()(name));
}

NameSketch::NameSketch(std::string_view text) {
  for (std::size_t open = text.find('(');
       open != std::string_view::npos && hashes_.size() < most_sketched_names;
       open = text.find('(', open + 1)) {
    const std::string_view before = without_trailing_space(text.substr(0, open));
    std::size_t start = before.size();
    while (start > 0 && support::is_word_part(before[start - 1])) --start;
    if (start == before.size() || leads_to_call(before.substr(0, start))) continue;
    hashes_.push_back(hash_of(before.substr(start)));
  }
}

bool NameSketch::may_have_any(const std::unordered_set<Hash>& wanted) const {
  return hashes_.size() == most_sketched_names ||
         std::any_of(hashes_.begin(), hashes_.end(),
                     [&](Hash one) { return wanted.contains(one); });
}

}  // namespace schemacheck::sources::cpp
