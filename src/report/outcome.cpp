#include "report/outcome.hpp"

#include <algorithm>
#include <map>

#include "checker/identity.hpp"
#include "report/markdown.hpp"
#include "report/text.hpp"

namespace schemacheck::report {
namespace {

struct RuleCount {
  std::string_view code;
  Severity severity = Severity::Error;
  std::size_t count = 0;
  std::size_t fixable = 0;
};

/// The most frequent first.
std::vector<RuleCount> statistics_of(const checker::Run& run, const settings::Settings& settings) {
  std::map<std::pair<Severity, std::string_view>, RuleCount> by_rule;
  for (const support::Finding& finding : run.findings) {
    const Diagnostic& diagnostic = finding.diagnostic;
    RuleCount& row = by_rule[{diagnostic.severity, diagnostic.code}];
    row = {diagnostic.code, diagnostic.severity, row.count + 1,
           row.fixable + (settings.fixes(diagnostic) ? 1 : 0)};
  }
  std::vector<RuleCount> rows;
  rows.reserve(by_rule.size());
  for (const auto& entry : by_rule) rows.push_back(entry.second);
  std::ranges::stable_sort(rows, std::greater(), &RuleCount::count);
  return rows;
}

void write_statistics(Output& output, const std::vector<RuleCount>& rows) {
  for (const RuleCount& row : rows) {
    output.print("{:{}}  {:7}  {}{}\n", row.count, fmt::format_int(rows.front().count).size(),
                 name_of(row.severity), row.code,
                 row.fixable > 0 ? fmt::format(" ({} fixable)", row.fixable) : "");
  }
}

void write_json_statistics(JsonWriter& json, const std::vector<RuleCount>& rows) {
  json.objects("statistics", rows, [&](const RuleCount& row) {
    json.string("code", row.code);
    json.string("severity", name_of(row.severity));
    json.count("count", row.count);
    json.count("fixable", row.fixable);
  });
}

void write_json_skipped(JsonWriter& json, Places& places, const checker::Run& run) {
  json.objects("skipped", run.skipped, [&](const registration::Skipped& skipped) {
    write_place(json, places.locate(skipped.where.file, skipped.where.span));
    json.string("name", skipped.name_pattern);
    json.string("reason", skipped.reason);
  });
}

void write_json_summary(JsonWriter& json, const checker::Outcome& outcome) {
  const checker::Summary summary(outcome.run);
  json.count("files", summary.files);
  json.count("schemas", summary.schemas);
  json.count("skipped", summary.skipped);
  json.count("errors", summary.errors);
  json.count("warnings", summary.warnings);
  if (const checker::Coverage& coverage = outcome.run.coverage;
      outcome.is_check && coverage.operators > 0) {
    json.count("operators", coverage.operators);
    json.count("kernels_compared", coverage.with_kernel);
    json.count("fakes_compared", coverage.with_fake);
    json.count("followed", coverage.followed);
  }
  if (summary.autograd_functions > 0) json.count("autograd_functions", summary.autograd_functions);
  if (!outcome.run.requirements.empty()) {
    json.objects("torch_requirements", outcome.run.requirements,
                 [&](const project::Requirement& required) {
                   json.string("file", required.file);
                   json.string("oldest", required.release());
                 });
  }
  if (!outcome.baseline) return;
  json.count("baselined", outcome.baseline->known);
  json.count("stale", outcome.baseline->stale);
}

void write_json_outcome(Output& output, const checker::Outcome& outcome,
                        const settings::Settings& settings, const JsonMembers& write_own_members) {
  const checker::Run& run = outcome.run;
  Places places(run.files);
  JsonWriter json(output);
  json.object({}, [&] {
    json.number("version", 1);
    if (write_own_members) write_own_members(json, places);
    write_diagnostics(json, "diagnostics", places, run.findings);
    if (settings.show_skipped) write_json_skipped(json, places, run);
    if (settings.statistics) write_json_statistics(json, statistics_of(run, settings));
    json.strings("failures", run.failures);
    json.object("summary", [&] { write_json_summary(json, outcome); });
  });
}

}  // namespace

std::vector<support::Finding> skipped_as_notes(const checker::Run& run) {
  std::vector<support::Finding> notes;
  notes.reserve(run.skipped.size());
  for (const registration::Skipped& skipped : run.skipped) {
    notes.push_back({skipped.where.file,
                     {"skipped", Severity::Note, skipped.where.span,
                      fmt::format("not checked: {}", skipped.reason)}});
  }
  return notes;
}

void write_findings(const Stream& stream, const checker::Outcome& outcome,
                    const settings::Settings& settings, const JsonMembers& write_own_members) {
  const checker::Run& run = outcome.run;
  const Format format = stream.options.format;
  if (format == Format::Json) {
    return write_json_outcome(stream.output, outcome, settings, write_own_members);
  }
  if (settings.statistics && outcome.is_check && format != Format::Sarif) {
    return write_statistics(stream.output, statistics_of(run, settings));
  }

  const std::vector<support::Finding> skipped =
      settings.show_skipped ? skipped_as_notes(run) : std::vector<support::Finding>();
  FindingList shown = list_of(skipped);
  for (const support::Finding& finding : run.findings) {
    if (format == Format::Sarif || settings.shows(finding.diagnostic)) shown.push_back(&finding);
  }
  Places places(run.files, format);
  if (format == Format::Sarif) {
    checker::Identities identities(run);
    return write_sarif(stream.output, places, shown, run.failures, [&](const auto& finding) {
      const auto [op, kind, arguments, words] = identities.of(finding);
      return fmt::format("{}\n{}\n{}\n{}", op, kind, arguments, words);
    });
  }
  if (stream.job_summary != nullptr && shown.size() + run.failures.size() > 0) {
    stream.job_summary->write("## Findings of schemacheck\n\n");
    write_markdown_list(*stream.job_summary, places, shown, run.failures);
  }
  checker::Subjects subjects(run);
  write_text(stream.output, places, shown, stream.options, [&](const support::Finding& finding) {
    const checker::Subject* subject = subjects.around(finding.file, finding.diagnostic.span);
    return subject != nullptr ? subject->span : finding.diagnostic.span;
  });
}

}  // namespace schemacheck::report
