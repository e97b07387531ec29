#pragma once

#include <bitset>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/diagnostic.hpp>
#include <schemacheck/schema.hpp>
#include <schemacheck/validate.hpp>

#include "rules/table.hpp"

// Not `schemacheck::rules`, which is a function.
namespace schemacheck::lint {

/// A rule's row, found from its code at compile time. An unknown code does not compile.
struct RuleId {
  consteval RuleId(const char* code) {
    while (catalog::rule_table.at(position).code != code) ++position;
  }

  std::size_t position = 0;
};

/// Adds to the diagnostic just reported.
class Report {
 public:
  explicit Report(Diagnostic& diagnostic) : diagnostic_(&diagnostic) {}

  Report& note(std::string message);
  Report& note(std::string message, Span span);
  Report& help(std::string message);
  /// The one sensible repair.
  Report& fix(Span span, std::string text);
  /// A repair that may not be what the author means.
  Report& guess(Span span, std::string text);

 private:
  Diagnostic* diagnostic_;
};

/// One schema under validation, and what the rules have found in it.
class Context {
 public:
  Context(const Schema& checked, const ValidateOptions& chosen)
      : schema(checked),
        options(chosen),
        arguments(checked.arguments()),
        returns(checked.returns()) {}

  [[nodiscard]] bool wants(RuleId rule) const { return options.rules.contains_at(rule.position); }
  /// Lets a rule defer to another that explains the same mistake.
  [[nodiscard]] bool has_reported(RuleId rule) const { return reported_[rule.position]; }
  /// Whether PyTorch treats the operator as a custom one, rather than as one of its own.
  [[nodiscard]] bool is_custom() const;
  [[nodiscard]] std::string_view text(Span span) const { return span.in(schema.text()); }

  /// The result is valid until the next report. That of an unwanted rule is dropped at the end.
  Report report(RuleId rule, Span span, std::string message);
  /// In text order.
  std::vector<Diagnostic> take_diagnostics();

  const Schema& schema;
  const ValidateOptions& options;
  const Range<Argument> arguments;
  const Range<Argument> returns;

 private:
  std::vector<Diagnostic> diagnostics_;
  std::bitset<catalog::rule_table.size()> reported_;
};

/// The empty span after `span`, where an edit inserts.
constexpr Span end_of(Span span) { return {span.end, span.end}; }

/// The namespace that the operator is registered in; empty if unknown.
std::string_view effective_namespace(const Schema& schema, const ValidateOptions& options);

}  // namespace schemacheck::lint
