#include "diff/allow_list.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "support/quote.hpp"

namespace schemacheck::diff {
namespace {

bool covers(const settings::Allowance& entry, const std::string& name, std::string_view code) {
  return ::fnmatch(entry.pattern.c_str(), name.c_str(), 0) == 0 &&
         (entry.codes.empty() ||
          std::find(entry.codes.begin(), entry.codes.end(), code) != entry.codes.end());
}

}  // namespace

AllowList::AllowList(std::span<const settings::Allowance> entries, support::FileId file,
                     std::string_view today)
    : entries_(entries), used_(entries.size()), file_(file), today_(today) {
  for (const settings::Allowance& entry : entries) index_.add(entry.pattern);
}

bool AllowList::has_expired(const settings::Allowance& entry) const {
  return !entry.expires.empty() && entry.expires < today_;
}

void AllowList::apply(const std::string& operator_name, PlacedChange& change) {
  // An entry for a forward break is not stale just because this run lacks `--forward`.
  if (!change.breaking && !change.breaks_forward) return;
  const std::string_view name = operator_name;
  for (const std::uint32_t i : index_.candidates({&name, 1})) {
    const settings::Allowance& entry = entries_[i];
    if (has_expired(entry) || !covers(entry, operator_name, change.finding.diagnostic.code))
      continue;
    used_[i] = true;
    if (!change.fails()) continue;
    change.allowance = &entry;
    change.finding.diagnostic.severity = Severity::Note;
    change.finding.diagnostic.notes.push_back(
        {Note::Kind::Context, fmt::format("allowed{}{}: {}", entry.expires.empty() ? "" : " until ",
                                          entry.expires, entry.reason)});
  }
}

std::vector<support::Finding> AllowList::stale_entries(
    std::span<const settings::Allowance> merged) const {
  std::set<std::string_view> merged_patterns;
  for (const settings::Allowance& entry : merged) merged_patterns.insert(entry.pattern);
  std::vector<support::Finding> findings;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (used_[i]) continue;
    const settings::Allowance& entry = entries_[i];
    const bool expired = has_expired(entry);
    support::Finding& finding = findings.emplace_back(support::Finding{
        file_,
        {"stale-allowance",
         merged_patterns.contains(entry.pattern) ? Severity::Note : Severity::Warning, entry.span,
         fmt::format("the allowance for {} {}", support::quote(entry.pattern),
                     expired ? "expired on " + entry.expires : "is stale: it matches no break")}});
    finding.diagnostic.notes.push_back(
        {Note::Kind::Help,
         expired ? "remove the entry, or give it a later date"
                 : "remove the entry; a pattern must match all of `ns::op.overload`"});
  }
  return findings;
}

}  // namespace schemacheck::diff
