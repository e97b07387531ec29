#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/rules.hpp>

#include "rules/table.hpp"
#include "support/finding.hpp"
#include "support/mapped_text.hpp"

namespace schemacheck::detail::rules {

/// A finding that may still give way to another, and whose spans may still need mapping.
struct Draft {
  support::Finding finding;
  std::size_t rule = 0;
  const support::MappedText* text = nullptr;  // that the spans are in; null for the file's own
  std::optional<Span> topic{};
};

/// Adds to the finding just reported, until the next is. Each `Span` is in the text of its place.
class Report {
 public:
  explicit Report(Draft& draft) : draft_(&draft) {}

  Report& note(std::string message);
  Report& note(std::string message, Span span);
  /// A second place, which may be in another file.
  Report& also(support::Location where, std::string message);
  /// Does nothing for an empty message.
  Report& help(std::string message);
  /// The one sensible repair.
  Report& fix(Span span, std::string text);
  /// A repair that may not be what the author means.
  Report& guess(Span span, std::string text);
  Report& fix(std::optional<Fix> fix);
  /// Which of the rule's faults it is, as a literal. Baselines store it, so it never changes.
  Report& kind(std::string_view word);
  /// Overrides the rule's severity.
  Report& severity(Severity severity);
  /// Makes it a note, because of what the project shows. Does nothing for an empty reason.
  Report& harmless(std::string_view reason);
  /// For a rule that is off by default, but reports its other findings all the same.
  Report& only_if_selected();
  /// The finding then yields only to another within `topic`.
  Report& about(Span topic);

 private:
  Draft* draft_;
};

/// Collects what the rules find in one schema, one operator or the whole project.
class Reporter {
 public:
  /// `schema` maps the text of the schema that is being checked, if it has sources.
  explicit Reporter(const RuleSet& chosen, const support::MappedText* schema = nullptr)
      : chosen_(chosen), schema_(schema) {}

  /// Makes `rule` the one that reports, and returns whether it is chosen.
  bool begin(RuleId rule) {
    rule_ = rule.position;
    return chosen_.contains_at(rule_);
  }

  /// At a span of the schema that is being checked.
  Report report(Span span, std::string message);
  /// At a span of another string of the sources, which must outlive the reporter.
  Report report(const support::MappedText& text, Span span, std::string message);
  Report report(support::Location where, std::string message);
  /// Gives a ready finding the rule's code and severity.
  Report report(support::Finding finding);

  [[nodiscard]] bool empty() const { return drafts_.empty(); }
  /// Returns the findings, except those of rules that are not chosen and those that yield to
  /// another rule's.
  std::vector<support::Finding> take_findings() &&;

 private:
  const RuleSet& chosen_;
  const support::MappedText* schema_;
  std::size_t rule_ = 0;
  std::vector<Draft> drafts_;
};

}  // namespace schemacheck::detail::rules
