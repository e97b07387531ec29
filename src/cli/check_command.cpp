#include <utility>

#include "cli/changes.hpp"
#include "cli/commands.hpp"
#include "cli/reporting.hpp"
#include "report/palette.hpp"
#include "report/text.hpp"

namespace schemacheck::cli {
namespace {

using report::counted;

/// `2 fixes in 1 file`
std::string describe_fixes(const std::vector<fixes::Change>& changes) {
  std::size_t total = 0;
  for (const fixes::Change& change : changes) total += change.fixes;
  return fmt::format("{} in {}", counted(total, "fix"), counted(changes.size(), "file"));
}

void print_fix_offer(report::Output& stream, const checker::Run& run,
                     const settings::Settings& chosen) {
  std::size_t applicable = 0;
  std::size_t guesses = 0;
  for (const support::Finding& finding : run.findings) {
    if (!finding.diagnostic.fix) continue;
    ++(fixes::is_applicable(finding.diagnostic, chosen) ? applicable : guesses);
  }
  if (applicable > 0) {
    stream.print("{} can be fixed with `--fix`{}", applicable, guesses > 0 ? ", and " : "\n");
  }
  if (guesses > 0) {
    stream.print("{} {} with `--fix --unsafe-fixes`\n", guesses,
                 applicable > 0 ? "more" : "can be fixed");
  }
}

void print_summary(Session& session, report::Output& stream, const checker::Run& run) {
  const Summary summary(run);
  const std::string scope = summary.describe_scope(session.settings.show_skipped);
  if (session.settings.output.format != report::Format::Human) {
    if (summary.schemas == 0 && session.failures().empty()) session.err.print("{}\n", scope);
    return;
  }
  const report::Palette palette{session.text_options(stream).color};
  std::string verdict;
  if (summary.errors > 0) {
    verdict = palette.paint(report::style::error, counted(summary.errors, "error"));
  }
  if (summary.warnings > 0) {
    verdict += verdict.empty() ? "" : ", ";
    verdict += palette.paint(report::style::warning, counted(summary.warnings, "warning"));
  }
  if (verdict.empty() && summary.schemas > 0) {
    verdict = palette.paint(report::style::good, "no problems");
  }
  if (summary.files == 0 && !session.failures().empty()) return;
  stream.print("{}{}{}{}\n", summary.schemas > 0 ? "checked " : "", scope,
               verdict.empty() ? "" : ": ", verdict);
  print_fix_offer(stream, run, session.settings);
}

int status_of(const Session& session, const checker::Run& run) {
  const Summary summary(run);
  const bool fails = summary.errors > 0 || (session.settings.deny_warnings && summary.warnings > 0);
  return fails ? exit_findings : exit_clean;
}

int preview_fixes(Session& session, const std::vector<checker::Input>& inputs, checker::Run run) {
  const int status = status_of(session, run);
  const fixes::Outcome outcome = fixes::settle(inputs, std::move(run), session.settings);
  session.fail(outcome.failures);
  print_diffs(session, inputs, outcome.changes);
  session.err.print("would apply {}, leaving {}\n", describe_fixes(outcome.changes),
                    counted(outcome.run.findings.size(), "finding"));
  return status;
}

/// Replaces `run` with a check of the files as they are afterwards.
std::vector<fixes::Change> apply_fixes(Session& session, const std::vector<checker::Input>& inputs,
                                       checker::Run& run) {
  fixes::Outcome outcome = fixes::settle(inputs, std::move(run), session.settings);
  session.fail(outcome.failures);
  std::vector<checker::Input> stored = inputs;
  for (const fixes::Change& change : outcome.changes) stored[change.file].bytes = change.before;
  const std::size_t planned = outcome.changes.size();
  write_changes(session, inputs, outcome.changes);
  if (outcome.changes.size() == planned) {
    run = std::move(outcome.run);
  } else {
    for (const fixes::Change& change : outcome.changes) stored[change.file].bytes = change.after;
    run = checker::check(stored, session.settings);
  }
  return std::move(outcome.changes);
}

}  // namespace

int run_check(Session& session, const std::vector<checker::Input>& inputs, WriteMode mode) {
  checker::Run run = checker::check(inputs, session.settings, session.progress());
  session.fail(run.failures);
  if (mode.shows_diff) return preview_fixes(session, inputs, std::move(run));

  std::vector<fixes::Change> applied;
  if (mode.writes) applied = apply_fixes(session, inputs, run);
  report::Output& stream = message_stream(session, inputs, mode);
  report_run(session, stream, run);
  if (!applied.empty() && !is_document(session)) {
    const bool is_human = session.settings.output.format == report::Format::Human;
    (is_human ? stream : session.err).print("applied {}\n", describe_fixes(applied));
  }
  print_summary(session, stream, run);
  return status_of(session, run);
}

}  // namespace schemacheck::cli
