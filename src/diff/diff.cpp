#include "diff/diff.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "diff/allow_list.hpp"
#include "diff/copies.hpp"
#include "diff/lost_bindings.hpp"
#include "diff/pairing.hpp"
#include "diff/untouched.hpp"
#include "schema/compatibility/compare.hpp"
#include "support/quote.hpp"

namespace schemacheck::diff {
namespace {

using Status = OperatorChange::Status;

/// A `select` that names no compatibility rule is meant for `check`, and must not blind `diff`.
RuleSet rules_in_force(RuleSet selected) {
  const auto is_selected = [&](const Rule& rule) {
    return rule.group == "compatibility" && selected.contains(rule.code);
  };
  if (std::none_of(rules().begin(), rules().end(), is_selected)) selected.enable("compatibility");
  return selected;
}

std::optional<Location> location_of(const Variant* variant, std::optional<Span> span) {
  if (variant == nullptr || !span) return std::nullopt;
  return variant->locate(*span);
}

/// A pattern without `::` is for the name alone, so that `_*` does not take all of `_C::`.
bool is_private(const std::string& name, const std::vector<std::string>& patterns) {
  const std::string full = name.find(':') == std::string::npos ? "::" + name : name;
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    const std::string part =
        pattern.find("::") == std::string::npos ? full.substr(full.rfind(':') + 1) : full;
    return ::fnmatch(pattern.c_str(), part.c_str(), 0) == 0 ||
           ::fnmatch(pattern.c_str(), part.substr(0, part.find('.')).c_str(), 0) == 0;
  });
}

/// `excuse` says why the operator has no callers to break, if it has none.
PlacedChange place_change(Change change, Pair pair, bool forward, std::string_view excuse) {
  const auto before = location_of(pair.before, change.old_span);
  const auto after = location_of(pair.after, change.new_span);
  const Location shown = after.value_or(before.value_or(Location{}));
  if (!excuse.empty()) {
    change.breaking = change.breaks_forward = false;
    change.advice = excuse;
  }
  const bool breaking = change.breaking || (forward && change.breaks_forward);
  support::Finding finding{shown.file,
                           {change.code, breaking ? Severity::Error : Severity::Note, shown.span,
                            std::move(change.message)}};
  finding.diagnostic.notes.push_back(
      {breaking ? Note::Kind::Help : Note::Kind::Context, std::move(change.advice)});
  if (before && after) finding.related.push_back({before->file, before->span, "the old version"});
  return {std::move(finding), before, after, breaking, change.breaks_forward};
}

support::FileId file_count(const Version& version) {
  return static_cast<support::FileId>(version.run.files.size());
}

class Comparer {
 public:
  Comparer(const Request& request, const settings::Settings& settings)
      : request_(request),
        private_(settings.private_operators),
        rules_(rules_in_force(settings.rules)),
        untouched_(request.before, request.after),
        before_(request.before, request.after, 0, top_folder_of(request.before, request.after),
                untouched_.olds),
        after_(request.after, request.before, file_count(request.before),
               top_folder_of(request.before, request.after), untouched_.news),
        allow_list_(settings.allow_breaking, file_count(request.before) + file_count(request.after),
                    request.today),
        lost_(request.before, request.after) {
    drop_copies(request.before, before_.variants(), request.after, after_.variants());
    outcome_.diagnostics = request.before.run.findings;
    for (support::Finding finding : request.after.run.findings) {
      finding.file += file_count(request.before);
      for (support::Related& related : finding.related) related.file += file_count(request.before);
      outcome_.diagnostics.push_back(std::move(finding));
    }
    outcome_.summary.old_schemas = untouched_.count + before_.variants().size();
    outcome_.summary.new_schemas = untouched_.count + after_.variants().size();
    outcome_.summary.skipped =
        request.after.run.skipped.size() - request.after.run.signatures.size();
  }

  Outcome run() && {
    for (const OperatorPairs& pairs : pair_variants(before_.variants(), after_.variants())) {
      OperatorOutcome result;
      for (const Pair pair : pairs) {
        if (!is_half_hidden(pair)) compare_pair(pair, result);
      }
      if (!result.changes.empty()) record(std::move(result));
    }
    for (support::Finding& stale : allow_list_.stale_entries(request_.merged_allowances)) {
      add_diagnostic(std::move(stale));
    }
    for (const support::Finding& finding : outcome_.diagnostics) {
      outcome_.summary.errors += finding.diagnostic.severity == Severity::Error ? 1 : 0;
      outcome_.summary.warnings += finding.diagnostic.severity == Severity::Warning ? 1 : 0;
    }
    return std::move(outcome_);
  }

 private:
  void add_diagnostic(support::Finding finding) {
    if (rules_.contains(finding.diagnostic.code))
      outcome_.diagnostics.push_back(std::move(finding));
  }

  /// Whether the missing half of the pair may be a schema that could not be read; if so, says so.
  bool is_half_hidden(Pair pair) {
    if (pair.before != nullptr && pair.after != nullptr && !pair.is_stand_in) return false;
    const bool is_old = pair.before != nullptr;
    const Variant& seen = is_old ? *pair.before : *pair.after;
    if (!(is_old ? after_ : before_).may_hide(seen)) return false;
    const Location name = seen.locate(schema::compatibility::full_name_span(seen.schema()));
    add_diagnostic({name.file,
                    {"operator-not-compared", Severity::Note, name.span,
                     fmt::format("{} was not compared: its {} schema may be one that is not static "
                                 "or does not parse",
                                 support::quote(seen.name), is_old ? "new" : "old")}});
    return true;
  }

  [[nodiscard]] std::string_view excuse_of(Pair pair, const std::string& name) const {
    if ((pair.before != nullptr ? pair.before : pair.after)->is_in_test)
      return "a test defines it, so no caller outside the tests has it";
    return is_private(name, private_) ? "the settings declare it private" : "";
  }

  void compare_pair(Pair pair, OperatorOutcome& result) {
    const auto schema_of = [](const Variant* one) {
      return one != nullptr ? &one->schema() : nullptr;
    };
    const bool use_old_name =
        pair.after == nullptr || (pair.before != nullptr && !pair.after->has_namespace());
    OperatorChange found =
        schema::compatibility::compare_operator((use_old_name ? pair.before : pair.after)->name,
                                                schema_of(pair.before), schema_of(pair.after));
    if (result.changes.empty()) {
      result.name = std::move(found.name);
      result.status = found.status;
      result.before = found.old_schema;
      result.after = found.new_schema;
    }
    result.torch_backward = result.torch_backward && found.comparison.torch_backward;
    result.torch_forward = result.torch_forward && found.comparison.torch_forward;
    std::map<std::string, Location> bound_at;  // by the message
    for (const auto& [what, advice, where] : lost_.of(pair)) {
      const Change& change = found.comparison.changes.emplace_back(
          Change{"binding-removed", true, false,
                 schema::compatibility::full_name_span(pair.before->schema()),
                 schema::compatibility::full_name_span(pair.after->schema()),
                 fmt::format("{} has lost its {}", support::quote(result.name), what), advice});
      bound_at[change.message] = where;
    }
    if (found.comparison.changes.empty()) return;
    const std::string_view excuse = excuse_of(pair, result.name);
    result.is_public = result.is_public || excuse.empty();
    for (const Variant* one : {pair.before, pair.after}) {
      if (one != nullptr && one->loaded->origin() == registration::Origin::Signature)
        result.is_approximate = true;
    }
    for (Change& change : found.comparison.changes) {
      PlacedChange placed = place_change(std::move(change), pair, request_.forward, excuse);
      if (const auto bound = bound_at.find(placed.finding.diagnostic.message);
          bound != bound_at.end()) {
        placed.before = bound->second;
        placed.finding.related = {
            {bound->second.file, bound->second.span, "the old version binds it here"}};
      }
      allow_list_.apply(result.name, placed);
      if (rules_.contains(placed.finding.diagnostic.code)) {
        result.changes.push_back(std::move(placed));
      }
    }
  }

  void record(OperatorOutcome result) {
    Summary& summary = outcome_.summary;
    switch (result.status) {
      case Status::Added: ++summary.added; break;
      case Status::Removed: ++summary.removed; break;
      case Status::Changed: ++summary.changed; break;
    }
    if (result.is_breaking()) ++(result.fails() ? summary.breaking : summary.allowed);
    outcome_.operators.push_back(std::move(result));
  }

  const Request& request_;
  const std::vector<std::string>& private_;
  RuleSet rules_;
  Untouched untouched_;
  Side before_;
  Side after_;
  AllowList allow_list_;
  LostBindings lost_;
  Outcome outcome_;
};

}  // namespace

bool OperatorOutcome::is_breaking() const {
  return std::any_of(changes.begin(), changes.end(), std::mem_fn(&PlacedChange::breaking));
}

bool OperatorOutcome::breaks_forward() const {
  return std::any_of(changes.begin(), changes.end(), std::mem_fn(&PlacedChange::breaks_forward));
}

bool OperatorOutcome::fails() const {
  return std::any_of(changes.begin(), changes.end(), std::mem_fn(&PlacedChange::fails));
}

Outcome compare_sides(const Request& request, const settings::Settings& settings) {
  return Comparer(request, settings).run();
}

}  // namespace schemacheck::diff
