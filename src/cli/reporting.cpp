#include "cli/reporting.hpp"

#include <vector>

#include "report/render.hpp"
#include "report/text.hpp"

namespace schemacheck::cli {
namespace {

void write_json_skipped(report::JsonWriter& json, report::Places& places, const checker::Run& run) {
  json.array("skipped", [&] {
    for (const extract::Skipped& skipped : run.skipped) {
      json.object({}, [&] {
        report::write_place(json, places.locate(skipped.where.file, skipped.where.span));
        json.string("name", skipped.name_pattern);
        json.string("reason", skipped.reason);
      });
    }
  });
}

void write_json_run(const Session& session, report::Output& stream, const checker::Run& run,
                    const JsonMembers& write_own_members) {
  report::Places places(run.files);
  report::JsonWriter json(stream);
  json.object({}, [&] {
    json.number("version", 1);
    if (write_own_members) write_own_members(json, places);
    report::write_diagnostics(json, "diagnostics", places, run.findings);
    if (session.settings.show_skipped) write_json_skipped(json, places, run);
    json.array("failures", [&] {
      for (const std::string& failure : session.failures()) json.string({}, failure);
    });
    const Summary summary(run);
    json.object("summary", [&] {
      json.count("files", summary.files);
      json.count("schemas", summary.schemas);
      json.count("skipped", summary.skipped);
      json.count("errors", summary.errors);
      json.count("warnings", summary.warnings);
    });
  });
}

}  // namespace

std::vector<support::Finding> skipped_as_notes(const checker::Run& run) {
  std::vector<support::Finding> notes;
  for (const extract::Skipped& skipped : run.skipped) {
    notes.push_back({skipped.where.file,
                     {"skipped", Severity::Note, skipped.where.span,
                      fmt::format("not checked: {}", skipped.reason)}});
  }
  return notes;
}

Summary::Summary(const checker::Run& run) {
  for (const checker::Tally& tally : run.tallies) {
    files += tally.was_read ? 1 : 0;
    schemas += tally.schemas;
  }
  skipped = run.skipped.size();
  for (const support::Finding& finding : run.findings) {
    errors += finding.diagnostic.severity == Severity::Error ? 1 : 0;
    warnings += finding.diagnostic.severity == Severity::Warning ? 1 : 0;
  }
}

std::string Summary::describe_scope(bool shows_skipped) const {
  std::string scope = fmt::format(
      "{} in {}", schemas == 0 ? "no schemas found" : report::counted(schemas, "schema"),
      report::counted(files, "file"));
  if (skipped > 0) {
    scope += fmt::format(" ({} skipped{})", skipped, shows_skipped ? "" : "; see `--show-skipped`");
  }
  return scope;
}

void report_run(Session& session, report::Output& stream, const checker::Run& run,
                const JsonMembers& write_own_members) {
  session.end_progress();
  const report::Format format = session.settings.output.format;
  if (format == report::Format::Json) {
    return write_json_run(session, stream, run, write_own_members);
  }

  report::Places places(run.files);
  std::vector<support::Finding> with_skipped;
  if (session.settings.show_skipped) {
    with_skipped = skipped_as_notes(run);
    with_skipped.insert(with_skipped.end(), run.findings.begin(), run.findings.end());
  }
  const auto& findings = session.settings.show_skipped ? with_skipped : run.findings;
  if (format == report::Format::Sarif) {
    report::write_sarif(stream, places, findings, session.failures());
  } else {
    report::write_text(stream, places, findings, session.text_options(stream));
  }
}

bool is_document(const Session& session) {
  const report::Format format = session.settings.output.format;
  return format == report::Format::Json || format == report::Format::Sarif;
}

}  // namespace schemacheck::cli
