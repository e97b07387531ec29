#include <schemacheck/report.hpp>

#include "api/renderer.hpp"
#include "fixes/change.hpp"
#include "workspace/io.hpp"

namespace schemacheck {

static_assert(static_cast<int>(OutputFormat::Markdown) ==
              static_cast<int>(settings::Format::Markdown));

std::string BasicReport::render(OutputFormat format, bool color) const {
  if (!renderer) return {};
  if (format == OutputFormat::Markdown && !renderer->has_markdown) format = OutputFormat::Human;
  settings::TextOptions options = renderer->settings.output;
  options.format = static_cast<settings::Format>(format);
  options.color = color;
  report::Output out;
  report::Output err;
  renderer->write({out, options}, {err, options});
  return out.text();
}

int BasicReport::print(int out, int err) const {
  report::Output findings(out);
  report::Output messages(err);
  const report::Stream aside =
      renderer ? report::stream_to(messages, renderer->settings) : report::Stream{messages};
  for (const std::string& failure : failures) report::write_failure(aside, failure);
  if (renderer && !renderer->has_given_up) {
    report::Output summary;
    report::Stream main = report::stream_to(findings, renderer->settings);
    if (main.options.format == settings::Format::Github) main.job_summary = &summary;
    renderer->write(main, aside);
    report::append_to_job_summary(summary.text());
  }
  const int error = findings.flush();
  if (error != 0) {
    report::write_failure(aside, workspace::FileError("write", "to stdout", error).what());
  }
  messages.flush();
  if (error != 0 || !failures.empty()) return 2;
  return passed ? 0 : 1;
}

std::string FileChange::patch() const {
  return fixes::patch_of({.path = file, .before = before, .after = after});
}

std::optional<std::string> FileChange::write() const {
  try {
    workspace::rewrite_file(file, before, after);
  } catch (const workspace::FileError& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace schemacheck
