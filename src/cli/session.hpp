#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "checker/run.hpp"
#include "cli/progress_line.hpp"
#include "report/output.hpp"
#include "settings/settings.hpp"

namespace CLI {
class App;
}

namespace schemacheck::cli {

inline constexpr int exit_clean = 0;
inline constexpr int exit_findings = 1;
inline constexpr int exit_failure = 2;

/// The options that the commands share, as they were typed.
struct SharedFlags {
  std::map<std::string, std::vector<std::string>, std::less<>> values;  // by settings key
  std::string config;
  std::string stdin_filename;
  bool isolated = false;
};

/// Adds `--format`, `--dialect`, `--torch`, `--select`, `--jobs`, `--config` and the rest.
void add_shared_flags(CLI::App& command, SharedFlags& flags);

/// `schemacheck: error: ...`, at once.
void print_failure(report::Output& stream, bool color, std::string_view message);

/// What one command needs: its settings, its inputs and its two streams.
/// To give up, throw `std::runtime_error`: `main` prints the message and exits with 2.
class Session {
 public:
  /// Reads the settings file that is nearest to `paths`, then applies the flags.
  Session(const SharedFlags& flags, const std::vector<std::string>& paths);

  [[nodiscard]] workspace::WalkOptions walk_options() const {
    return {
        .exclude = settings.exclude, .jobs = settings.jobs, .exclude_base = settings.exclude_base};
  }
  /// Expands files, directories and `-`, which alone comes with its bytes.
  /// A path that cannot be read is a failure.
  std::vector<checker::Input> find_inputs(const std::vector<std::string>& paths);
  /// Prints on stderr why a part of the job could not be done. The exit status will be 2.
  void fail(const std::string& message);
  void fail(std::span<const std::string> messages);
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }
  /// The format, and whether to use colour on that stream.
  [[nodiscard]] report::TextOptions text_options(const report::Output& stream) const;
  /// Shows a long run's progress if stderr is a terminal. Call `end_progress` before any output.
  [[nodiscard]] checker::Progress progress();
  void end_progress() { progress_line_.clear(); }
  /// Flushes both streams and gives the exit status: `status`, or 2 after any failure.
  int finish(int status);

  settings::Settings settings;
  report::Output out{1};
  report::Output err{2};

 private:
  std::string stdin_filename_;
  ProgressLine progress_line_;
  std::vector<std::string> failures_;
};

}  // namespace schemacheck::cli
