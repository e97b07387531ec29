#include <schemacheck/report.hpp>

#include "api/renderers.hpp"
#include "diff/render.hpp"
#include "fixes/change.hpp"
#include "report/outcome.hpp"
#include "workspace/io.hpp"

namespace schemacheck {

static_assert(static_cast<int>(OutputFormat::Markdown) ==
              static_cast<int>(report::Format::Markdown));

void api::CheckRenderer::write(report::Output& output, const report::TextOptions& options) const {
  report::Output aside;  // what the command prints on stderr
  report::Stream stream{output, options};
  if (options.format == report::Format::Markdown) stream.options.format = report::Format::Human;
  if (!outcome.is_check) return report::write_schemas(stream, {aside, options}, outcome, settings);
  report::write_findings(stream, outcome, settings);
  report::write_summary(stream, aside, outcome, settings);
}

void api::DiffRenderer::write(report::Output& output, const report::TextOptions& options) const {
  report::Output aside;
  diff::write_result({output, options}, aside, result);
}

std::string BasicReport::render(OutputFormat format, bool color) const {
  if (!renderer) return {};
  report::TextOptions options = renderer->settings.output;
  options.format = static_cast<report::Format>(format);
  options.color = color;
  report::Output output;
  renderer->write(output, options);
  return output.text();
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
