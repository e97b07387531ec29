#include <algorithm>
#include <utility>

#include "cli/commands.hpp"
#include "fixes/fixes.hpp"
#include "fixes/formatting.hpp"
#include "report/palette.hpp"
#include "report/text.hpp"

namespace schemacheck::cli {
namespace {

using fixes::Change;
using report::counted;

/// A terminal gets users' text with escapes, and a pipe or a file gets every byte.
void print_for_reader(Session& session, std::string_view text, bool is_patch) {
  const report::Palette palette{is_patch && session.stream(session.out).options.color};
  if (!session.out.is_terminal() && !palette.has_color) return session.out.write(text);
  while (!text.empty()) {
    std::string line(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.pop_back();
    std::replace(line.begin(), line.end(), '\t', ' ');
    const report::Style style = line.starts_with('+')   ? report::style::good
                                : line.starts_with('-') ? report::style::error
                                : line.starts_with('@') ? report::style::note
                                                        : "0";
    session.out.print("{}\n", palette.paint(style, report::printable(line)));
  }
}

/// Where the changes of a command go: to the files, to a patch, or for standard input to stdout.
class Destination {
 public:
  Destination(Session& session, const workspace::Listing& listing, WriteMode mode)
      : session_(session), mode_(mode) {
    for (support::FileId file = 0; file < listing.inputs.size(); ++file) {
      const std::optional<std::string>& bytes = listing.inputs[file].bytes;
      if (!bytes || mode != WriteMode::Write) continue;
      piped_ = file;
      piped_bytes_ = *bytes;
    }
  }

  /// Removes those that could not be written, and gives the reasons.
  std::vector<std::string> deliver(checker::Job& job, std::vector<Change>& changes) {
    session_.end_progress();
    for (const Change& change : changes) {
      if (mode_ == WriteMode::ShowDiff) print_for_reader(session_, fixes::patch_of(change), true);
      if (is_piped(change)) piped_bytes_ = change.after;
    }
    print_for_reader(session_, piped_bytes_, false);
    session_.out.flush();
    if (mode_ != WriteMode::Write) return {};
    return fixes::write_all(job, changes, piped_);
  }

  [[nodiscard]] bool is_piped(const Change& change) const { return change.file == piped_; }
  /// Stderr, if stdout carries a text or a patch.
  [[nodiscard]] report::Stream messages() const {
    return session_.stream(mode_ == WriteMode::ShowDiff || piped_ ? session_.err : session_.out);
  }

 private:
  Session& session_;
  WriteMode mode_;
  std::optional<support::FileId> piped_;
  std::string piped_bytes_;
};

/// `2 fixes in 1 file`
std::string describe_fixes(const std::vector<Change>& changes) {
  std::size_t total = 0;
  for (const Change& change : changes) total += change.fixes;
  return fmt::format("{} in {}", counted(total, "fix"), counted(changes.size(), "file"));
}

int status_of(const checker::Outcome& outcome, const Session& session) {
  return outcome.fails(session.settings) ? exit_findings : exit_clean;
}

void add_failures(checker::Outcome& outcome, const std::vector<std::string>& failures) {
  std::vector<std::string>& all = outcome.run.failures;
  for (const std::string& failure : failures) {
    if (std::ranges::count(all, failure) == 0) all.push_back(failure);
  }
}

int preview_fixes(Session& session, checker::Job& job, Destination& destination) {
  checker::Outcome outcome = job.check(session.progress());
  const int status = status_of(outcome, session);
  std::vector<Change> changes = fixes::settle(job, outcome);
  session.fail(outcome.run.failures);
  destination.deliver(job, changes);
  session.err.print("would apply {}, leaving {}\n", describe_fixes(changes),
                    counted(outcome.run.findings.size(), "finding"));
  return status;
}

/// Replaces `outcome` with a check of the files as they are afterwards.
std::vector<Change> apply_fixes(checker::Job& job, Destination& destination,
                                checker::Outcome& outcome) {
  std::vector<Change> changes = fixes::settle(job, outcome);
  const std::vector<std::string> unwritten = destination.deliver(job, changes);
  if (unwritten.empty()) return changes;
  const std::vector<std::string> earlier = std::exchange(outcome, job.check()).run.failures;
  add_failures(outcome, earlier);
  add_failures(outcome, unwritten);
  return changes;
}

}  // namespace

int run_check(Session& session, const Paths& paths, WriteMode mode, const BaselineFlags& baseline) {
  if (baseline.write) session.settings.baseline.clear();
  workspace::Listing listing = session.list_files(paths);
  Destination destination(session, listing, mode);
  auto& job = make_lasting<checker::Job>(std::move(listing), session.settings);
  if (mode == WriteMode::ShowDiff) return preview_fixes(session, job, destination);

  checker::Outcome outcome = job.check(session.progress());
  std::vector<Change> applied;
  if (mode == WriteMode::Write) applied = apply_fixes(job, destination, outcome);
  if (baseline.write || baseline.prune) {
    const std::vector<std::string> earlier = std::move(outcome.run.failures);
    outcome = baseline.write ? job.write_baseline(*baseline.write) : job.prune_baseline();
    add_failures(outcome, earlier);
  }

  session.fail(outcome.run.failures);
  const report::Stream stream = destination.messages();
  report::write_findings(stream, outcome, session.settings);
  if (!applied.empty() && !report::is_document(stream.options.format)) {
    const bool is_human = stream.options.format == report::Format::Human;
    (is_human ? stream.output : session.err).print("applied {}\n", describe_fixes(applied));
  }
  report::write_summary(stream, session.err, outcome, session.settings);
  return status_of(outcome, session);
}

int run_fmt(Session& session, const Paths& paths, WriteMode mode) {
  workspace::Listing listing = session.list_files(paths);
  // Source code has formatters of its own, so only a file that is named is touched.
  std::erase_if(listing.inputs, [](const checker::Input& input) {
    return !input.file.is_named && input.file.language != workspace::Language::List;
  });
  const std::size_t inputs = listing.inputs.size();
  Destination destination(session, listing, mode);
  auto& job = make_lasting<checker::Job>(std::move(listing), session.settings);
  checker::Outcome outcome = job.load(session.progress());
  std::vector<Change> changes = fixes::format_files(outcome.run, session.settings, inputs);
  add_failures(outcome, destination.deliver(job, changes));
  session.fail(outcome.run.failures);

  const bool writes = mode == WriteMode::Write;
  const report::Stream stream = destination.messages();
  report::write_findings(stream, outcome, session.settings, [&](report::JsonWriter& json, auto&) {
    json.array(writes ? "formatted" : "unformatted", [&] {
      for (const Change& change : changes) json.string({}, change.path);
    });
  });
  for (const Change& change : changes) {
    if (report::is_document(stream.options.format) || destination.is_piped(change)) continue;
    stream.output.print("{} {}\n", writes ? "formatted" : "would format",
                        report::printable(change.path));
  }
  const checker::Summary summary(outcome.run);
  if (summary.schemas == 0 && outcome.run.failures.empty()) {
    session.err.print("{}\n", report::describe_scope(summary, session.settings));
  }
  return !writes && !changes.empty() ? exit_findings : status_of(outcome, session);
}

}  // namespace schemacheck::cli
