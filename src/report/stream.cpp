#include "report/stream.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>

#include "report/text.hpp"

namespace schemacheck::report {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool has_color(const Output& output, settings::Color choice) {
  if (choice != settings::Color::Auto) return choice == settings::Color::Always;
  return output.is_terminal() && environment("TERM") != "dumb" && environment("NO_COLOR").empty();
}

}  // namespace

Stream stream_to(Output& output, const settings::Settings& settings) {
  Stream stream{output, settings.output};
  stream.options.color = has_color(output, settings.color);
  if (const std::size_t columns = output.columns(); columns > 0) {
    constexpr std::size_t gutter_and_ellipses = 14;
    stream.options.line_width = std::max<std::size_t>(columns, 50) - gutter_and_ellipses;
  }
  return stream;
}

void append_to_job_summary(std::string_view markdown) {
  const std::string path(environment("GITHUB_STEP_SUMMARY"));
  if (path.empty() || markdown.empty()) return;
  // GitHub drops a step's whole summary if that has over 1 MiB, and a step may run two commands.
  constexpr std::size_t most_bytes = 500'000;
  const bool is_cut = markdown.size() > most_bytes;
  if (is_cut) markdown = markdown.substr(0, markdown.rfind('\n', most_bytes) + 1);
  std::ofstream(path, std::ios::app)
      << markdown
      << (is_cut ? "\nThe rest does not fit here; `--format=json` gives all.\n\n" : "\n");
}

void write_failure(const Stream& stream, std::string_view message) {
  const Palette palette{stream.options.color};
  stream.output.print("schemacheck: {}: {}\n", palette.paint(style::error, "error"),
                      printable(message));
  stream.output.flush();
}

}  // namespace schemacheck::report
