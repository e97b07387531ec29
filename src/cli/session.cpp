#include "cli/session.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include "report/palette.hpp"
#include "report/text.hpp"
#include "settings/options.hpp"
#include "workspace/io.hpp"

namespace schemacheck::cli {
namespace {

using settings::Option;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool understands_escapes(const report::Output& stream) {
  return stream.is_terminal() && environment("TERM") != "dumb";
}

settings::Settings load_settings(const SharedFlags& flags, std::vector<std::string> paths) {
  std::replace(paths.begin(), paths.end(), std::string("-"), flags.stdin_filename);
  return settings::load(flags.choices, paths);
}

}  // namespace

void add_shared_flags(CLI::App& command, SharedFlags& flags) {
  for (const Option& option : settings::options()) {
    const std::string name = fmt::format("{}--{}", option.key == "jobs" ? "-j," : "", option.key);
    const std::string help(option.help);
    const auto take = [&flags, &option](const std::string& value) {
      flags.choices.values[std::string(option.key)].push_back(value);
    };
    if (option.kind == Option::Kind::Switch) {
      command.add_flag(name, help)->each(take);
    } else {
      command.add_option(name, help)
          ->type_name(std::string(option.value_name))
          ->take_all()
          ->each(take);
    }
  }
  command.add_option("--config", flags.choices.config, "Use this settings file")->type_name("FILE");
  command.add_flag("--isolated", flags.choices.isolated, "Use no settings file");
  command
      .add_option("--stdin-filename", flags.stdin_filename, "The name, and so the language, of `-`")
      ->type_name("PATH");
}

Session::Session(const SharedFlags& flags, const std::vector<std::string>& paths)
    : settings(load_settings(flags, paths)), stdin_filename_(flags.stdin_filename) {}

workspace::Listing Session::list_files(const std::vector<std::string>& paths) const {
  return workspace::list_files(paths, settings::walk_options(settings), settings.max_file_bytes,
                               stdin_filename_);
}

void Session::fail(std::span<const std::string> messages) {
  end_progress();
  for (const std::string& message : messages)
    print_failure(err, stream(err).options.color, message);
  has_failed_ = has_failed_ || !messages.empty();
}

report::Stream Session::stream(report::Output& output) const {
  report::TextOptions options = settings.output;
  options.color = settings.color == settings::Color::Always ||
                  (settings.color == settings::Color::Auto && understands_escapes(output) &&
                   environment("NO_COLOR").empty());
  winsize window{};
  if (::ioctl(&output == &err ? STDERR_FILENO : STDOUT_FILENO, TIOCGWINSZ, &window) == 0 &&
      window.ws_col > 0) {
    constexpr std::size_t gutter_and_ellipses = 14;
    options.line_width = std::max<std::size_t>(window.ws_col, 50) - gutter_and_ellipses;
  }
  return {output, options};
}

checker::Progress Session::progress() {
  if (!understands_escapes(err)) return {};
  return [this](std::string_view unit, std::size_t done, std::size_t total) {
    progress_line_.update(unit, done, total);
  };
}

int Session::finish(int status) {
  end_progress();
  if (const int error = out.flush()) {
    fail({{workspace::FileError("write", "to stdout", error).what()}});
  }
  err.flush();
  return has_failed_ ? exit_failure : status;
}

void print_failure(report::Output& stream, bool color, std::string_view message) {
  stream.print("schemacheck: {}: {}\n", report::Palette{color}.paint(report::style::error, "error"),
               report::printable(message));
  stream.flush();
}

}  // namespace schemacheck::cli
