#include "cli/changes.hpp"

#include <algorithm>
#include <filesystem>

#include "fixes/unified_diff.hpp"
#include "report/palette.hpp"
#include "report/text.hpp"
#include "workspace/io.hpp"

namespace schemacheck::cli {
namespace {

/// Patch programs refuse absolute paths, so one below the current folder is made relative.
std::string path_for_patch(const std::string& path) {
  std::error_code error;
  const std::string folder = std::filesystem::current_path(error) / "";
  return path.starts_with(folder) ? path.substr(folder.size()) : path;
}

/// A terminal gets users' text with escapes, and a pipe or a file gets every byte.
void print_for_reader(Session& session, std::string_view text, bool is_patch) {
  const report::Palette palette{is_patch && session.text_options(session.out).color};
  const bool is_terminal = session.out.is_terminal();
  if (!is_terminal && !palette.has_color) return session.out.write(text);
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

}  // namespace

void print_diffs(Session& session, const std::vector<checker::Input>& inputs,
                 std::span<const fixes::Change> changes) {
  session.end_progress();
  for (const fixes::Change& change : changes) {
    const std::string path = path_for_patch(inputs[change.file].file.path);
    const workspace::Source before(change.before);
    // No patch program reads UTF-16, so such a diff is for the eye alone.
    const std::string patch =
        before.encoding().unit_bytes == 1
            ? fixes::unified_diff(path, change.before, change.after)
            : fixes::unified_diff(path, before.text(), workspace::Source(change.after).text());
    print_for_reader(session, patch, true);
  }
  session.out.flush();
}

void write_changes(Session& session, const std::vector<checker::Input>& inputs,
                   std::vector<fixes::Change>& changes) {
  session.end_progress();
  std::vector<fixes::Change> written;
  auto change = changes.begin();
  for (support::FileId file = 0; file < inputs.size(); ++file) {
    const checker::Input& input = inputs[file];
    const bool is_changed = change != changes.end() && change->file == file;
    if (input.bytes) print_for_reader(session, is_changed ? change->after : *input.bytes, false);
    if (!is_changed) continue;
    try {
      if (!input.bytes) workspace::rewrite_file(input.file.path, change->before, change->after);
      written.push_back(std::move(*change));
    } catch (const workspace::FileError& error) {
      session.fail(error.what());
    }
    ++change;
  }
  changes = std::move(written);
  session.out.flush();
}

report::Output& message_stream(Session& session, const std::vector<checker::Input>& inputs,
                               WriteMode mode) {
  const bool has_stdin = std::any_of(inputs.begin(), inputs.end(), [](const checker::Input& input) {
    return input.bytes.has_value();
  });
  return mode.shows_diff || (mode.writes && has_stdin) ? session.err : session.out;
}

}  // namespace schemacheck::cli
