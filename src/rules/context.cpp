#include "rules/context.hpp"

#include <algorithm>
#include <utility>

namespace schemacheck::lint {

Report& Report::note(std::string message) {
  diagnostic_->notes.push_back({Note::Kind::Context, std::move(message)});
  return *this;
}

Report& Report::note(std::string message, Span span) {
  diagnostic_->notes.push_back({Note::Kind::Context, std::move(message), span});
  return *this;
}

Report& Report::help(std::string message) {
  diagnostic_->notes.push_back({Note::Kind::Help, std::move(message)});
  return *this;
}

Report& Report::fix(Span span, std::string text) {
  diagnostic_->fix = Fix{true, {{span, std::move(text)}}};
  return *this;
}

Report& Report::guess(Span span, std::string text) {
  diagnostic_->fix = Fix{false, {{span, std::move(text)}}};
  return *this;
}

std::string_view effective_namespace(const Schema& schema, const ValidateOptions& options) {
  const std::string_view written = schema.namespace_name();
  return written.empty() ? options.library_namespace : written;
}

bool Context::is_custom() const {
  const std::string_view name = effective_namespace(schema, options);
  return name != "aten" && name != "prim" && name != "prims" && schema.dialect() != Dialect::Native;
}

Report Context::report(RuleId rule, Span span, std::string message) {
  const Rule& row = catalog::rule_table[rule.position];
  reported_[rule.position] = wants(rule);
  diagnostics_.push_back({row.code, row.severity, span, std::move(message)});
  return Report(diagnostics_.back());
}

std::vector<Diagnostic> Context::take_diagnostics() {
  std::erase_if(diagnostics_, [&](const Diagnostic& d) { return !options.rules.contains(d.code); });
  if (diagnostics_.size() > 1) {
    std::stable_sort(
        diagnostics_.begin(), diagnostics_.end(),
        [](const Diagnostic& a, const Diagnostic& b) { return a.span.begin < b.span.begin; });
  }
  return std::move(diagnostics_);
}

}  // namespace schemacheck::lint
