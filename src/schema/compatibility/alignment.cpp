#include "schema/compatibility/alignment.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include <fmt/ranges.h>
#include "support/text.hpp"

namespace schemacheck::schema::compatibility {
namespace {

struct IndexPair {
  std::size_t old_index;
  std::size_t new_index;
};

void pair_up(Alignment& alignment, std::size_t old_index, std::size_t new_index) {
  alignment.to_new[old_index] = new_index;
  alignment.to_old[new_index] = old_index;
}

std::string name_as_written(Argument item) { return std::string(item.name()); }

/// The same for `scale_q`, `q_scale` and `q_scale_`.
std::string words_of_name(Argument item) {
  std::vector<std::string_view> words = support::split(item.name(), "_");
  std::sort(words.begin(), words.end());
  return fmt::to_string(fmt::join(words, "_"));
}

/// Pairs the open items with equal keys, in order of appearance. An empty key pairs nothing.
void pair_by(Alignment& alignment, std::string (*key_of)(Argument)) {
  std::unordered_map<std::string, std::vector<std::size_t>> waiting;  // last index first
  for (std::size_t i = alignment.olds.size(); i-- > 0;) {
    if (!alignment.to_new[i]) waiting[key_of(alignment.olds[i])].push_back(i);
  }
  waiting.erase("");
  for (std::size_t i = 0; i < alignment.news.size(); ++i) {
    if (alignment.to_old[i]) continue;
    const auto found = waiting.find(key_of(alignment.news[i]));
    if (found == waiting.end() || found->second.empty()) continue;
    pair_up(alignment, found->second.back(), i);
    found->second.pop_back();
  }
}

/// The longest run of `pairs`, which are in the new order, that is in the old order too.
std::vector<IndexPair> longest_in_order(const std::vector<IndexPair>& pairs) {
  std::vector<std::size_t> run_ends;  // for each length, the run that ends lowest
  std::vector<std::size_t> previous(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto place = std::partition_point(run_ends.begin(), run_ends.end(), [&](std::size_t end) {
      return pairs[end].old_index < pairs[i].old_index;
    });
    if (place != run_ends.begin()) previous[i] = *(place - 1);
    if (place == run_ends.end()) {
      run_ends.push_back(i);
    } else {
      *place = i;
    }
  }
  std::vector<IndexPair> run(run_ends.size());
  std::size_t at = run_ends.empty() ? 0 : run_ends.back();
  for (std::size_t i = run.size(); i-- > 0; at = previous[at]) run[i] = pairs[at];
  return run;
}

/// Marks the moved items, and returns the pairs that stay. Order matters only within the
/// positional arguments and within the keyword-only ones.
std::vector<IndexPair> find_anchors(Alignment& alignment) {
  std::vector<IndexPair> anchors;
  for (const bool keyword_only : {false, true}) {
    std::vector<IndexPair> pairs;
    for (std::size_t i = 0; i < alignment.news.size(); ++i) {
      const auto partner = alignment.to_old[i];
      if (partner && alignment.news[i].is_kwarg_only() == keyword_only &&
          alignment.olds[*partner].is_kwarg_only() == keyword_only) {
        pairs.push_back({*partner, i});
        alignment.moved[i] = true;
      }
    }
    for (const IndexPair anchor : longest_in_order(pairs)) {
      alignment.moved[anchor.new_index] = false;
      anchors.push_back(anchor);
    }
  }
  return anchors;
}

std::vector<std::size_t> unpaired(const std::vector<std::optional<std::size_t>>& partners,
                                  std::size_t begin, std::size_t end) {
  std::vector<std::size_t> indexes;
  for (std::size_t i = begin; i < end; ++i) {
    if (!partners[i]) indexes.push_back(i);
  }
  return indexes;
}

/// Pairs the leftovers between two anchors: alike items from both ends, then the rest side by side.
/// An argument with a new name and a new type is another argument; a return is known by its place.
void pair_gap(Alignment& alignment, std::span<const std::size_t> olds,
              std::span<const std::size_t> news, Role role) {
  const auto alike = [&](std::size_t old_index, std::size_t new_index) {
    const Argument before = alignment.olds[old_index];
    const Argument after = alignment.news[new_index];
    return before.type() == after.type() && before.is_kwarg_only() == after.is_kwarg_only() &&
           (role == Role::Argument || before.alias().has_value() == after.alias().has_value());
  };
  while (!olds.empty() && !news.empty()) {
    if (!alike(olds.front(), news.front()) && alike(olds.back(), news.back())) {
      pair_up(alignment, olds.back(), news.back());
      olds = olds.first(olds.size() - 1);
      news = news.first(news.size() - 1);
      continue;
    }
    if (role == Role::Return || alike(olds.front(), news.front())) {
      pair_up(alignment, olds.front(), news.front());
    }
    olds = olds.subspan(1);
    news = news.subspan(1);
  }
}

}  // namespace

Alignment align(Range<Argument> olds, Range<Argument> news, Role role) {
  Alignment alignment{olds, news, {}, {}, std::vector<bool>(news.size())};
  alignment.to_new.resize(olds.size());
  alignment.to_old.resize(news.size());
  pair_by(alignment, name_as_written);
  pair_by(alignment, words_of_name);
  std::vector<IndexPair> anchors = find_anchors(alignment);
  anchors.push_back({olds.size(), news.size()});
  IndexPair start{0, 0};
  for (const IndexPair end : anchors) {
    pair_gap(alignment, unpaired(alignment.to_new, start.old_index, end.old_index),
             unpaired(alignment.to_old, start.new_index, end.new_index), role);
    start = end;
  }
  return alignment;
}

}  // namespace schemacheck::schema::compatibility
