#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/format.h>

#include "schema/compatibility/changes.hpp"
#include "support/quote.hpp"

namespace schemacheck::schema::compatibility {
namespace {

/// An argument or return that both versions have.
struct KeptItem {
  Role role;
  std::size_t new_index;
  Argument before;
  Argument after;
};

/// A bare `!` has no sets after the call, which means the same as keeping its sets.
Range<AliasSet> sets_after(Alias alias) {
  return alias.after().empty() ? alias.before() : alias.after();
}

/// Builds a one-to-one renaming of alias sets, and says which annotations agree with it.
class SetRenaming {
 public:
  bool agree(std::optional<Alias> before, std::optional<Alias> after) {
    for (; before && after; before = before->element(), after = after->element()) {
      if (before->is_write() != after->is_write() || !agree(before->before(), after->before()) ||
          !agree(sets_after(*before), sets_after(*after))) {
        return false;
      }
    }
    return !before && !after;
  }

 private:
  bool agree(Range<AliasSet> olds, Range<AliasSet> news) {
    if (olds.size() != news.size()) return false;
    std::unordered_set<std::string_view> present;
    for (const AliasSet set : news) present.insert(set.name());
    // Names that are still free keep their spelling where they can, and else pair up in order.
    for (const AliasSet set : olds) {
      if (present.contains(set.name())) rename(set.name(), set.name());
    }
    auto candidate = news.begin();
    for (const AliasSet set : olds) {
      while (!new_names_.contains(set.name()) && candidate != news.end()) {
        rename(set.name(), (*candidate++).name());
      }
      const auto found = new_names_.find(set.name());
      if (found == new_names_.end() || !present.contains(found->second)) return false;
    }
    return true;
  }

  void rename(std::string_view from, std::string_view to) {
    if (!new_names_.contains(from) && taken_.insert(to).second) new_names_.emplace(from, to);
  }

  std::unordered_map<std::string_view, std::string_view> new_names_{{"*", "*"}};
  std::unordered_set<std::string_view> taken_{"*"};
};

/// Items with one set come first: they settle names that `(a|b)` leaves open.
std::vector<KeptItem> annotated_items(const Versions& versions) {
  std::vector<KeptItem> items;
  for (const Role role : {Role::Argument, Role::Return}) {
    const Alignment& list = role == Role::Argument ? versions.arguments : versions.returns;
    for (std::size_t i = 0; i < list.news.size(); ++i) {
      const auto partner = list.to_old[i];
      if (partner && (list.olds[*partner].alias() || list.news[i].alias())) {
        items.push_back({role, i, list.olds[*partner], list.news[i]});
      }
    }
  }
  std::stable_partition(items.begin(), items.end(), [](const KeptItem& item) {
    const auto alias = item.before.alias();
    return !alias || (alias->before().size() <= 1 && alias->after().size() <= 1);
  });
  return items;
}

/// The annotation as written, which for `Tensor(a!)[]` is the element's; else the type.
Span annotation_span(Argument item, std::string_view text) {
  for (auto alias = item.alias(); alias; alias = alias->element()) {
    if (!alias->span().empty()) return alias->span();
  }
  return type_span(item, text);
}

Change change_at(const Versions& versions, const KeptItem& item, bool breaking) {
  return {.breaking = breaking,
          .breaks_forward = breaking,
          .old_span = annotation_span(item.before, versions.before.text()),
          .new_span = annotation_span(item.after, versions.after.text())};
}

Change disagreement(const Versions& versions, const KeptItem& item) {
  Change change = change_at(versions, item, true);
  const std::string subject = describe(versions, item.role, item.after, item.new_index);
  if (item.role == Role::Return || item.before.is_write() == item.after.is_write()) {
    const std::string_view old_text = versions.before.text();
    const std::string_view new_text = versions.after.text();
    const std::string was = support::quote(type_span(item.before, old_text).in(old_text));
    const std::string now = support::quote(type_span(item.after, new_text).in(new_text));
    change.code = "alias-changed";
    change.message =
        was == now ? fmt::format("{} now shares memory with other values", subject)
                   : fmt::format("the aliasing of {} changed from {} to {}", subject, was, now);
    change.advice =
        "callers and compiled graphs rely on which values share memory; keep the annotation, and "
        "define the new form under another name";
  } else if (item.after.is_write()) {
    change.code = "write-added";
    change.message = fmt::format("{} is now written", subject);
    change.advice =
        "callers that reuse the value see it change, and graphs traced earlier ignore the write; "
        "add an in-place variant or, if the kernel always wrote it, trace those graphs again";
  } else {
    change.code = "write-removed";
    change.message = fmt::format("{} is no longer written", subject);
    change.advice =
        "callers that read their result from it get stale data; keep the `!`, and define a "
        "functional variant under another name";
  }
  return change;
}

}  // namespace

void find_alias_changes(Versions& versions) {
  SetRenaming renaming;
  std::optional<Change> renamed;
  std::optional<Change> renumbered;  // the hidden set of a bare `!`
  for (const KeptItem& item : annotated_items(versions)) {
    if (!renaming.agree(item.before.alias(), item.after.alias())) {
      versions.changes.push_back(disagreement(versions, item));
    } else if (!renamed && item.before.alias() != item.after.alias()) {
      const bool same_text =
          annotation_span(item.before, versions.before.text()).in(versions.before.text()) ==
          annotation_span(item.after, versions.after.text()).in(versions.after.text());
      (same_text ? renumbered : renamed) = change_at(versions, item, false);
    }
  }
  if (!renamed && versions.changes.empty()) renamed = std::move(renumbered);
  if (!renamed) return;
  renamed->code = "alias-renamed";
  renamed->message = fmt::format("the alias sets of {} were renamed", versions.quoted_name);
  renamed->advice = "the names mean nothing outside the schema, so callers are not affected";
  versions.changes.push_back(std::move(*renamed));
}

}  // namespace schemacheck::schema::compatibility
