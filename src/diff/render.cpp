#include "diff/render.hpp"

#include <vector>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "report/json_writer.hpp"
#include "report/text.hpp"

namespace schemacheck::diff {
namespace {

using report::JsonWriter;

std::string_view status_name(OperatorChange::Status status) {
  if (status == OperatorChange::Status::Changed) return "changed";
  return status == OperatorChange::Status::Added ? "added" : "removed";
}

void write_location(JsonWriter& json, std::string_view key, report::Places& places,
                    const std::optional<Location>& location) {
  if (!location) return json.null(key);
  json.object(key,
              [&] { report::write_place(json, places.locate(location->file, location->span)); });
}

void write_schema(JsonWriter& json, std::string_view key, const Schema* schema) {
  if (schema == nullptr) return json.null(key);
  json.string(key, format(*schema));
}

void write_change(JsonWriter& json, report::Places& places, const PlacedChange& change) {
  report::write_json_finding(json, places, change.finding);
  json.boolean("breaking", change.breaking);
  json.boolean("breaks_forward", change.breaks_forward);
  write_location(json, "old", places, change.before);
  write_location(json, "new", places, change.after);
  if (change.allowance == nullptr) return json.null("allowed_because");
  json.string("allowed_because", change.allowance->reason);
}

void write_operator(JsonWriter& json, report::Places& places, const OperatorOutcome& result) {
  json.string("name", result.name);
  json.string("status", status_name(result.status));
  json.boolean("breaking", result.is_breaking());
  json.boolean("breaks_forward", result.breaks_forward());
  json.boolean("allowed", result.is_breaking() && !result.fails());
  if (result.status == OperatorChange::Status::Changed) {
    json.boolean("torch_backward", result.torch_backward);
    json.boolean("torch_forward", result.torch_forward);
  }
  write_schema(json, "old_text", result.before);
  write_schema(json, "new_text", result.after);
  json.objects("changes", result.changes,
               [&](const PlacedChange& change) { write_change(json, places, change); });
}

void write_summary(JsonWriter& json, const Summary& summary) {
  json.count("old_schemas", summary.old_schemas);
  json.count("new_schemas", summary.new_schemas);
  json.count("skipped", summary.skipped);
  json.count("added", summary.added);
  json.count("removed", summary.removed);
  json.count("changed", summary.changed);
  json.count("breaking", summary.breaking);
  json.count("allowed", summary.allowed);
  json.count("errors", summary.errors);
  json.count("warnings", summary.warnings);
}

void write_json(report::Output& output, report::Places& places, const Outcome& outcome,
                std::span<const std::string> failures) {
  JsonWriter json(output);
  json.object({}, [&] {
    json.number("version", 1);
    json.objects("operators", outcome.operators,
                 [&](const OperatorOutcome& result) { write_operator(json, places, result); });
    report::write_diagnostics(json, "diagnostics", places, outcome.diagnostics);
    json.strings("failures", failures);
    json.object("summary", [&] { write_summary(json, outcome.summary); });
  });
}

/// Operator by operator, then the rest.
report::FindingList all_findings(const Outcome& outcome) {
  report::FindingList findings;
  for (const OperatorOutcome& result : outcome.operators) {
    for (const PlacedChange& change : result.changes) findings.push_back(&change.finding);
  }
  for (const support::Finding& finding : outcome.diagnostics) findings.push_back(&finding);
  return findings;
}

}  // namespace

std::string summary_line(const Summary& summary) {
  std::string line = "no schemas found on either side";
  if (!summary.found_nothing()) {
    line = fmt::format("{} before, {} now: {} added, {} removed, {} changed, {} breaking",
                       report::counted(summary.old_schemas, "schema"), summary.new_schemas,
                       summary.added, summary.removed, summary.changed, summary.breaking);
  }
  if (summary.allowed > 0) line += fmt::format(", {} allowed", summary.allowed);
  if (summary.skipped > 0) line += fmt::format("; {} skipped as not static", summary.skipped);
  if (summary.errors > 0) line += "; " + report::counted(summary.errors, "syntax error");
  return line;
}

void write_outcome(report::Output& output, report::Places& places, const Outcome& outcome,
                   const report::TextOptions& options, std::span<const std::string> failures) {
  using report::Format;
  if (options.format == Format::Json) return write_json(output, places, outcome, failures);
  if (options.format == Format::Markdown)
    return write_markdown(output, places, outcome, failures, Reader::User);
  const report::FindingList findings = all_findings(outcome);
  if (options.format == Format::Sarif)
    return report::write_sarif(output, places, findings, failures);
  report::write_text(output, places, findings, options);
}

void write_result(const report::Stream& stream, report::Output& aside, const Result& result) {
  using report::Format;
  const Format format = stream.options.format;
  std::vector<workspace::File> files = result.files;
  // A forge needs the path of a real file.
  if (format != Format::Sarif && format != Format::Github) {
    auto file = files.begin();
    for (const Version* version : {&result.request.before, &result.request.after}) {
      const std::string prefix = version->ref.empty() ? "" : version->ref + ':';
      for (std::size_t i = 0; i < version->run.files.size(); ++i) file++->path.insert(0, prefix);
    }
  }
  report::Places places(files, format);
  write_outcome(stream.output, places, result.outcome, stream.options, result.failures);
  if (stream.job_summary != nullptr) {
    write_markdown(*stream.job_summary, places, result.outcome, result.failures, Reader::Author);
  }

  for (const support::Finding& finding : result.outcome.diagnostics) {
    if (format == Format::Markdown && is_about_settings(finding))
      aside.print("schemacheck: {}\n", report::printable(finding.diagnostic.message));
  }
  const Summary& summary = result.outcome.summary;
  if (format == Format::Human) {
    stream.output.print("{}\n", summary_line(summary));
  } else if (format != Format::Markdown && summary.found_nothing()) {
    aside.print("{}\n", summary_line(summary));
  }
  if (result.has_empty_past() && result.failures.empty()) {
    aside.write(
        "schemacheck: warning: no schemas found in the old version, so nothing can count as "
        "a break; `--require-schemas` makes this an error\n");
  }
}

}  // namespace schemacheck::diff
