#include "rules/reporter.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <utility>

namespace schemacheck::detail::rules {
namespace {

struct Superseders {
  std::array<std::uint8_t, 4> rules{};
  std::size_t count = 0;
};

consteval auto read_yields_to() {
  std::array<Superseders, rule_table.size()> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::string_view rest = rule_table[i].yields_to; !rest.empty();) {
      const std::string_view code = rest.substr(0, rest.find(' '));
      table[i].rules.at(table[i].count++) = static_cast<std::uint8_t>(position_of(code));
      rest.remove_prefix(std::min(code.size() + 1, rest.size()));
    }
  }
  return table;
}

constexpr auto superseders_of = read_yields_to();

/// The severity of each finding, by its rule and its start.
using Reported = std::map<std::pair<std::size_t, std::uint32_t>, Severity>;

// A finding never yields to a milder one, which would hide it from someone who reads only warnings.
bool yields(const Draft& draft, const Reported& reported) {
  const Superseders& superseders = superseders_of[draft.rule];
  const Span topic = draft.topic.value_or(Span{0, UINT32_MAX});
  return std::any_of(superseders.rules.begin(), superseders.rules.begin() + superseders.count,
                     [&](auto rule) {
                       const auto found = reported.lower_bound({rule, topic.begin});
                       return found != reported.lower_bound({rule, topic.end}) &&
                              found->second <= draft.finding.diagnostic.severity;
                     });
}

support::Finding in_sources(Draft draft) {
  if (draft.text == nullptr) return std::move(draft.finding);
  support::Finding finding = draft.text->locate(std::move(draft.finding.diagnostic));
  for (support::Related& place : draft.finding.related) finding.related.push_back(std::move(place));
  finding.kind = draft.finding.kind;
  return finding;
}

}  // namespace

Report& Report::note(std::string message) {
  draft_->finding.diagnostic.notes.push_back({Note::Kind::Context, std::move(message)});
  return *this;
}

Report& Report::note(std::string message, Span span) {
  draft_->finding.diagnostic.notes.push_back({Note::Kind::Context, std::move(message), span});
  return *this;
}

Report& Report::also(support::Location where, std::string message) {
  draft_->finding.related.push_back({where.file, where.span, std::move(message)});
  return *this;
}

Report& Report::help(std::string message) {
  if (message.empty()) return *this;
  draft_->finding.diagnostic.notes.push_back({Note::Kind::Help, std::move(message)});
  return *this;
}

Report& Report::fix(Span span, std::string text) {
  return fix(Fix{true, {{span, std::move(text)}}});
}

Report& Report::guess(Span span, std::string text) {
  return fix(Fix{false, {{span, std::move(text)}}});
}

Report& Report::fix(std::optional<Fix> fix) {
  draft_->finding.diagnostic.fix = std::move(fix);
  return *this;
}

Report& Report::kind(std::string_view word) {
  draft_->finding.kind = word;
  return *this;
}

Report& Report::severity(Severity severity) {
  draft_->finding.diagnostic.severity = severity;
  return *this;
}

Report& Report::harmless(std::string_view reason) {
  return reason.empty() ? *this : severity(Severity::Note).note(std::string(reason));
}

Report& Report::only_if_selected() {
  draft_->finding.needs_selection = true;
  return *this;
}

Report& Report::about(Span topic) {
  draft_->topic = topic;
  return *this;
}

Report Reporter::report(support::Finding finding) {
  finding.diagnostic.code = rule_table[rule_].code;
  finding.diagnostic.severity = rule_table[rule_].severity;
  drafts_.push_back({std::move(finding), rule_});
  return Report(drafts_.back());
}

Report Reporter::report(support::Location where, std::string message) {
  return report(
      {.file = where.file, .diagnostic = {.span = where.span, .message = std::move(message)}});
}

Report Reporter::report(Span span, std::string message) {
  const Report added = report(support::Location{0, span}, std::move(message));
  drafts_.back().text = schema_;
  return added;
}

Report Reporter::report(const support::MappedText& text, Span span, std::string message) {
  const Report added = report(span, std::move(message));
  drafts_.back().text = &text;
  return added;
}

std::vector<support::Finding> Reporter::take_findings() && {
  std::erase_if(drafts_, [&](const Draft& draft) { return !chosen_.contains_at(draft.rule); });
  Reported reported;
  if (drafts_.size() > 1) {
    for (const Draft& draft : drafts_) {
      const Diagnostic& diagnostic = draft.finding.diagnostic;
      reported.try_emplace({draft.rule, diagnostic.span.begin}, diagnostic.severity);
    }
  }
  std::vector<support::Finding> findings;
  for (Draft& draft : drafts_) {
    if (!yields(draft, reported)) findings.push_back(in_sources(std::move(draft)));
  }
  return findings;
}

}  // namespace schemacheck::detail::rules
