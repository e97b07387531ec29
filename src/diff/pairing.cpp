#include "diff/pairing.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "schema/compatibility/compare.hpp"

namespace schemacheck::diff {
namespace {

using Variants = std::vector<const Variant*>;

/// The definitions that share a name.
struct Group {
  Variants olds;
  Variants news;

  [[nodiscard]] const Variant& first() const { return *(olds.empty() ? news : olds).front(); }
};

std::vector<Group> group_by_name(const std::vector<Variant>& olds,
                                 const std::vector<Variant>& news) {
  std::vector<Group> groups;
  std::unordered_map<std::string_view, std::size_t> by_name(olds.size());
  const auto group_of = [&](const Variant& variant) -> Group& {
    const auto [entry, is_new] = by_name.try_emplace(variant.name, groups.size());
    return is_new ? groups.emplace_back() : groups[entry->second];
  };
  for (const Variant& variant : olds) group_of(variant).olds.push_back(&variant);
  for (const Variant& variant : news) group_of(variant).news.push_back(&variant);
  return groups;
}

/// The schema without its name, whose namespace may be written or not.
std::string signature(const Variant& variant) {
  const std::string text = format(variant.schema());
  return text.substr(text.find('('));
}

void add_unless_repeated(Variants& variants, const Variant* variant) {
  const std::string text = signature(*variant);
  const auto is_same = [&](const Variant* other) { return signature(*other) == text; };
  if (std::none_of(variants.begin(), variants.end(), is_same)) variants.push_back(variant);
}

/// The end of the name that the source spells in one piece. A snapshot may hold `blur` alone for
/// `prefixed("blur")`, although the function adds more than a namespace.
std::string_view last_piece_of_name(const Variant& variant) {
  const std::string_view name = variant.local_name();
  const std::uint32_t end = variant.schema().overload_span().end;
  const auto place_of = [&](std::uint32_t from_end) {
    return variant.locate({end - from_end, end - from_end + 1});
  };
  std::uint32_t size = 1;
  for (; size < name.size(); ++size) {
    const support::Location before = place_of(size + 1);
    const support::Location after = place_of(size);
    const bool adjoins = before.file == after.file && before.span.end == after.span.begin;
    if (before.span.empty() || (before != after && !adjoins)) break;
  }
  return name.substr(name.size() - size);
}

/// If only one side knows the namespace, moves each bare `op` into the group of the other side's
/// `ns::op`.
void join_across_namespaces(std::vector<Group>& groups, Variants Group::*untold,
                            Variants Group::*told) {
  const auto is_untold = [&](const Group& group) {
    return !(group.*untold).empty() && !(group.*untold).front()->has_namespace();
  };
  if (std::ranges::none_of(groups, is_untold)) return;
  std::unordered_map<std::string_view, std::vector<Group*>> namesakes;
  for (Group& group : groups) {
    if ((group.*told).empty() || !group.first().has_namespace()) continue;
    const Variant& variant = *(group.*told).front();
    namesakes[variant.local_name()].push_back(&group);
    if (!(group.*untold).empty() || variant.loaded->definition == nullptr) continue;
    const std::string_view piece = last_piece_of_name(variant);
    if (piece != variant.local_name()) namesakes[piece].push_back(&group);
  }
  if (namesakes.empty()) return;
  for (Group& group : groups) {
    if ((group.*untold).empty()) continue;
    const auto found = namesakes.find((group.*untold).front()->name);
    if (found == namesakes.end()) continue;
    std::unordered_multimap<std::string, Group*> by_signature;
    for (Group* other : found->second) {
      for (const Variant* variant : other->*told) by_signature.emplace(signature(*variant), other);
    }
    // A snapshot holds equal twins once, so one definition may have become several.
    std::erase_if(group.*untold, [&](const Variant* variant) {
      const auto [first, last] = by_signature.equal_range(signature(*variant));
      for (auto same = first; same != last; ++same)
        add_unless_repeated(same->second->*untold, variant);
      const bool has_moved = first != last;
      by_signature.erase(first, last);
      return has_moved && (group.*told).empty();
    });
    std::erase_if(found->second, [&](const Group* other) {
      return (other->*untold).size() >= (other->*told).size();
    });
    if (found->second.size() == 1 && (group.*told).empty()) {
      Variants& joined = found->second.front()->*untold;
      for (const Variant* variant : std::exchange(group.*untold, {})) joined.push_back(variant);
    }
  }
}

/// What two definitions must share to be taken for versions of each other.
struct Likeness {
  bool file;
  bool scope;
  bool text;

  [[nodiscard]] std::string key(const Variant& variant) const {
    return fmt::format("{}\n{}\n{}", file ? variant.file : "", scope ? variant.scope : "",
                       text ? signature(variant) : "");
  }
};

/// From the surest to the loosest, which follow a definition into another file or sub-project.
constexpr auto likenesses = std::to_array<Likeness>({{true, false, true},
                                                     {true, false, false},
                                                     {false, true, true},
                                                     {false, true, false},
                                                     {false, false, true},
                                                     {false, false, false}});

/// Moves the definitions that are alike from `open` to `pairs`, in order.
void pair_alike(Group& open, Likeness likeness, std::vector<Pair>& pairs) {
  if (open.olds.empty() || open.news.empty()) return;
  std::unordered_map<std::string, std::vector<std::size_t>> waiting;  // last index first
  for (std::size_t i = open.news.size(); i-- > 0;) {
    waiting[likeness.key(*open.news[i])].push_back(i);
  }
  for (const Variant*& before : open.olds) {
    std::vector<std::size_t>& indexes = waiting[likeness.key(*before)];
    if (indexes.empty()) continue;
    pairs.push_back(
        {std::exchange(before, nullptr), std::exchange(open.news[indexes.back()], nullptr)});
    indexes.pop_back();
  }
  std::erase(open.olds, nullptr);
  std::erase(open.news, nullptr);
}

/// The definitions of one side that can be compared with one that has no counterpart of its own.
class StandIns {
 public:
  explicit StandIns(const Variants& variants) : all_(variants) {
    for (const Variant* variant : variants) {
      (variant->is_scoped ? by_scope_[variant->scope] : unscoped_).push_back(variant);
      by_signature_.try_emplace(same_scope_and_text.key(*variant), variant);
    }
  }

  /// The one that differs least from `variant`; null if there is none.
  [[nodiscard]] const Variant* closest_to(const Variant& variant) const {
    const auto same = by_signature_.find(same_scope_and_text.key(variant));
    if (same != by_signature_.end()) return same->second;
    const Variants& candidates = of(variant);
    const Variant* best = nullptr;
    std::pair<bool, std::size_t> least_harm;
    for (std::size_t i = 0; i < std::min(candidates.size(), most_compared); ++i) {
      const Comparison comparison =
          schema::compatibility::compare_operator({}, &variant.schema(), &candidates[i]->schema())
              .comparison;
      const std::pair harm(comparison.breaking, comparison.changes.size());
      if (best == nullptr || harm < least_harm) {
        best = candidates[i];
        least_harm = harm;
      }
    }
    return best;
  }

 private:
  /// Another sub-project's operator of the same name is another operator.
  [[nodiscard]] const Variants& of(const Variant& variant) const {
    if (!variant.is_scoped) return all_;
    const auto found = by_scope_.find(variant.scope);
    return found == by_scope_.end() ? unscoped_ : found->second;
  }

  static constexpr Likeness same_scope_and_text{false, true, true};
  static constexpr std::size_t most_compared = 8;  // keeps the time linear

  const Variants& all_;
  Variants unscoped_;
  std::unordered_map<std::string_view, Variants> by_scope_;
  std::unordered_map<std::string, const Variant*> by_signature_;
};

/// Whether a new definition of a known operator gets the callers of `before`. One in a new file or
/// for a new build does not. A snapshot lists equal twins once, so there it may. Inferred schemas
/// are an exception, since stored snapshots may lack them.
bool takes_over(const Variant& after, const Variant& before) {
  const registration::Definition* definition = before.loaded->definition;
  if (definition == nullptr) {
    return after.has_namespace() && after.loaded->origin() == registration::Origin::Written;
  }
  return before.file == after.file && definition->branches.empty();
}

std::vector<Pair> pair_group(const Group& group) {
  Group open = group;
  std::vector<Pair> pairs;
  for (const Likeness likeness : likenesses) pair_alike(open, likeness, pairs);
  // The callers of a dropped twin or `#if` branch get one of those that remain.
  const StandIns remaining(group.news);
  for (const Variant* before : open.olds) {
    const Variant* after = remaining.closest_to(*before);
    if (after == nullptr || signature(*after) != signature(*before)) {
      pairs.push_back({before, after, after != nullptr});
    }
  }
  const StandIns known(group.olds);
  for (const Variant* after : open.news) {
    const Variant* before = known.closest_to(*after);
    if (before == nullptr || takes_over(*after, *before)) pairs.push_back({before, after});
  }
  return pairs;
}

/// Splits a name's pairs by sub-project, and keeps one of those that would give the same findings.
void append_operators(const std::vector<Pair>& pairs, std::vector<OperatorPairs>& operators) {
  std::unordered_map<std::string_view, std::size_t> by_scope;
  std::set<std::pair<std::string_view, std::string>> seen;
  for (const Pair pair : pairs) {
    const std::string_view scope = (pair.before != nullptr ? pair.before : pair.after)->scope;
    const bool is_whole = pair.before != nullptr && pair.after != nullptr;
    const std::string texts = is_whole ? signature(*pair.before) + signature(*pair.after) : "";
    if (!seen.emplace(scope, texts).second) continue;
    const auto [entry, is_new] = by_scope.try_emplace(scope, operators.size());
    if (is_new) operators.emplace_back();
    operators[entry->second].push_back(pair);
  }
}

}  // namespace

std::vector<OperatorPairs> pair_variants(const std::vector<Variant>& olds,
                                         const std::vector<Variant>& news) {
  std::vector<Group> groups = group_by_name(olds, news);
  join_across_namespaces(groups, &Group::olds, &Group::news);
  join_across_namespaces(groups, &Group::news, &Group::olds);
  std::vector<OperatorPairs> operators;
  for (const Group& group : groups) {
    if (group.olds.size() > 1 || group.news.size() > 1) {
      append_operators(pair_group(group), operators);
    } else if (!group.olds.empty() || !group.news.empty()) {
      operators.push_back({{group.olds.empty() ? nullptr : group.olds.front(),
                            group.news.empty() ? nullptr : group.news.front()}});
    }
  }
  return operators;
}

}  // namespace schemacheck::diff
