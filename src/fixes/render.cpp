#include "fixes/render.hpp"

#include <algorithm>

#include "report/text.hpp"
#include "support/text.hpp"

namespace schemacheck::fixes {
namespace {

using report::counted;
using report::Stream;

/// A terminal gets users' text with escapes, and a pipe or a file gets every byte.
void write_for_reader(report::Output& output, std::string_view text, report::Palette palette) {
  if (!output.is_terminal() && !palette.has_color) return output.write(text);
  while (!text.empty()) {
    std::string line(support::take_until(text, '\n'));
    if (line.ends_with('\r')) line.pop_back();
    std::replace(line.begin(), line.end(), '\t', ' ');
    const report::Style style = line.starts_with('+')   ? report::style::good
                                : line.starts_with('-') ? report::style::error
                                : line.starts_with('@') ? report::style::note
                                                        : "0";
    output.print("{}\n", palette.paint(style, report::printable(line)));
  }
}

/// Writes the new text of standard input or the patch, and says whether `out` is for one of them.
bool write_text_or_patch(const Stream& out, const Edits& edits) {
  if (edits.piped) {
    write_for_reader(out.output, edits.piped->bytes, {});
  } else if (edits.delivery == Delivery::Patch) {
    for (const Change& change : edits.changes) {
      write_for_reader(out.output, patch_of(change), {out.options.color});
    }
  } else {
    return false;
  }
  out.output.flush();
  return true;
}

/// `2 fixes in 1 file`
std::string describe_fixes(const std::vector<Change>& changes) {
  std::size_t total = 0;
  for (const Change& change : changes) total += change.fixes;
  return fmt::format("{} in {}", counted(total, "fix"), counted(changes.size(), "file"));
}

}  // namespace

void write_checked(const Stream& out, const Stream& err, const checker::Outcome& outcome,
                   const Edits& edits, const settings::Settings& settings) {
  const Stream& stream = write_text_or_patch(out, edits) ? err : out;
  if (edits.delivery == Delivery::Patch) {
    return err.output.print("would apply {}, leaving {}\n", describe_fixes(edits.changes),
                            counted(outcome.run.findings.size(), "finding"));
  }
  report::write_findings(stream, outcome, settings);
  const bool has_applied = edits.delivery == Delivery::Write && !edits.changes.empty();
  if (has_applied && !report::is_document(stream.options.format)) {
    const bool is_human = stream.options.format == report::Format::Human;
    (is_human ? stream : err).output.print("applied {}\n", describe_fixes(edits.changes));
  }
  report::write_summary(stream, err.output, outcome, settings);
}

void write_formatted(const Stream& out, const Stream& err, const checker::Outcome& outcome,
                     const Edits& edits, const settings::Settings& settings) {
  const Stream& stream = write_text_or_patch(out, edits) ? err : out;
  const bool writes = edits.delivery == Delivery::Write;
  report::write_findings(stream, outcome, settings, [&](report::JsonWriter& json, auto&) {
    json.array(writes ? "formatted" : "unformatted", [&] {
      for (const Change& change : edits.changes) json.string({}, change.path);
    });
  });
  for (const Change& change : edits.changes) {
    if (report::is_document(stream.options.format) || edits.is_piped(change)) continue;
    stream.output.print("{} {}\n", writes ? "formatted" : "would format",
                        report::printable(change.path));
  }
  const checker::Summary summary(outcome.run);
  if (summary.schemas == 0 && outcome.run.failures.empty()) {
    err.output.print("{}\n", report::describe_scope(summary, settings));
  }
}

}  // namespace schemacheck::fixes
