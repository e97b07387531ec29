#include "cli/session.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <CLI/CLI.hpp>

#include "report/palette.hpp"
#include "report/text.hpp"
#include "settings/options.hpp"
#include "settings/rule_names.hpp"
#include "settings/settings_file.hpp"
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

void apply_flag(const Option& option, const std::vector<std::string>& values,
                settings::Settings& chosen) {
  if (option.prepare != nullptr) option.prepare(chosen);
  try {
    for (const std::string& value : values) {
      if (option.kind != Option::Kind::Names) {
        option.apply(chosen, value);
        continue;
      }
      for (const std::string_view name : settings::split_names(value)) option.apply(chosen, name);
    }
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(fmt::format("invalid `--{}`: {}", option.key, error.what()));
  }
}

}  // namespace

void add_shared_flags(CLI::App& command, SharedFlags& flags) {
  for (const Option& option : settings::options()) {
    const std::string name = fmt::format("{}--{}", option.key == "jobs" ? "-j," : "", option.key);
    const std::string help(option.help);
    const auto take = [&flags, &option](const std::string& value) {
      flags.values[std::string(option.key)].push_back(value);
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
  command.add_option("--config", flags.config, "Use this settings file")->type_name("FILE");
  command.add_flag("--isolated", flags.isolated, "Use no settings file");
  command
      .add_option("--stdin-filename", flags.stdin_filename, "The name, and so the language, of `-`")
      ->type_name("PATH");
}

Session::Session(const SharedFlags& flags, const std::vector<std::string>& paths)
    : settings(settings::default_settings()), stdin_filename_(flags.stdin_filename) {
  if (!flags.config.empty()) {
    if (flags.isolated) throw std::runtime_error("`--config` and `--isolated` exclude each other");
    settings::apply_file(flags.config, settings);
  } else if (!flags.isolated) {
    std::vector<std::string> named = paths;
    std::replace(named.begin(), named.end(), std::string("-"), stdin_filename_);
    settings::apply_nearest_file(named, settings);
  }
  for (const Option& option : settings::options()) {
    const auto given = flags.values.find(option.key);
    if (given != flags.values.end()) apply_flag(option, given->second, settings);
  }
}

std::vector<checker::Input> Session::find_inputs(const std::vector<std::string>& paths) {
  workspace::WalkResult found = workspace::walk(paths, walk_options());
  fail(found.errors);
  std::vector<checker::Input> inputs;
  inputs.reserve(found.files.size());
  for (workspace::FoundFile& file : found.files) {
    if (file.path != "-") {
      inputs.push_back({std::move(file)});
      continue;
    }
    if (!stdin_filename_.empty()) file.path = stdin_filename_;
    file.language = workspace::language_of(file.path).value_or(workspace::Language::List);
    try {
      inputs.push_back({std::move(file), workspace::read_file("-", settings.max_file_bytes)});
    } catch (const workspace::FileError& error) {
      fail(error.what());
    }
  }
  return inputs;
}

void Session::fail(const std::string& message) {
  end_progress();
  print_failure(err, text_options(err).color, message);
  failures_.push_back(message);
}

void Session::fail(std::span<const std::string> messages) {
  for (const std::string& message : messages) fail(message);
}

report::TextOptions Session::text_options(const report::Output& stream) const {
  report::TextOptions options = settings.output;
  options.color = settings.color == settings::Color::Always ||
                  (settings.color == settings::Color::Auto && understands_escapes(stream) &&
                   environment("NO_COLOR").empty());
  winsize window{};
  if (::ioctl(&stream == &err ? STDERR_FILENO : STDOUT_FILENO, TIOCGWINSZ, &window) == 0 &&
      window.ws_col > 0) {
    constexpr std::size_t gutter_and_ellipses = 14;
    options.line_width = std::max<std::size_t>(window.ws_col, 50) - gutter_and_ellipses;
  }
  return options;
}

checker::Progress Session::progress() {
  if (!understands_escapes(err)) return {};
  return [this](std::string_view unit, std::size_t done, std::size_t total) {
    progress_line_.update(unit, done, total);
  };
}

int Session::finish(int status) {
  end_progress();
  if (const int error = out.flush()) fail(workspace::FileError("write", "to stdout", error).what());
  err.flush();
  return failures_.empty() ? status : exit_failure;
}

void print_failure(report::Output& stream, bool color, std::string_view message) {
  stream.print("schemacheck: {}: {}\n", report::Palette{color}.paint(report::style::error, "error"),
               report::printable(message));
  stream.flush();
}

}  // namespace schemacheck::cli
