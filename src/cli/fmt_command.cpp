#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "fixes/formatting.hpp"
#include "report/text.hpp"

namespace schemacheck::cli {

int run_fmt(Session& session, std::vector<checker::Input> inputs, WriteMode mode) {
  // Source code has formatters of its own, so only a file that is named is touched.
  std::erase_if(inputs, [](const checker::Input& input) {
    return !input.file.is_named && input.file.language != workspace::Language::List;
  });
  const checker::Run run = checker::load(inputs, session.settings, session.progress());
  session.fail(run.failures);
  std::vector<fixes::Change> changes = fixes::format_files(run, session.settings);
  if (mode.shows_diff) print_diffs(session, inputs, changes);
  if (mode.writes) write_changes(session, inputs, changes);

  report::Output& stream = message_stream(session, inputs, mode);
  const char* json_key = mode.writes ? "formatted" : "unformatted";
  report_run(session, stream, run, [&](report::JsonWriter& json, report::Places&) {
    json.array(json_key, [&] {
      for (const fixes::Change& change : changes) json.string({}, run.files[change.file].path);
    });
  });
  const Summary summary(run);
  if (!is_document(session)) {
    for (const fixes::Change& change : changes) {
      if (mode.writes && inputs[change.file].bytes) continue;
      stream.print("{} {}\n", mode.writes ? "formatted" : "would format",
                   report::printable(run.files[change.file].path));
    }
  }
  if (summary.schemas == 0 && session.failures().empty()) {
    session.err.print("{}\n", summary.describe_scope(session.settings.show_skipped));
  }
  return summary.errors > 0 || (!mode.writes && !changes.empty()) ? exit_findings : exit_clean;
}

}  // namespace schemacheck::cli
