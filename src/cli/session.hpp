#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "checker/run.hpp"
#include "cli/progress_line.hpp"
#include "report/outcome.hpp"
#include "settings/load.hpp"

namespace CLI {
class App;
}

namespace schemacheck::cli {

inline constexpr int exit_clean = 0;
inline constexpr int exit_findings = 1;
inline constexpr int exit_failure = 2;

/// The options that the commands share, as they were typed.
struct SharedFlags {
  settings::Choices choices;
  std::string stdin_filename;
};

/// Adds `--format`, `--dialect`, `--torch`, `--select`, `--jobs`, `--config` and the rest.
void add_shared_flags(CLI::App& command, SharedFlags& flags);

/// `schemacheck: error: ...`, at once.
void print_failure(report::Output& stream, bool color, std::string_view message);

/// Makes a value that lasts until the process ends, which is quicker than freeing a project's
/// trees.
template <typename Value, typename... Arguments>
Value& make_lasting(Arguments&&... arguments) {
  static Value* volatile lasting = nullptr;  // so that a leak checker can reach it
  lasting = new Value(std::forward<Arguments>(arguments)...);
  return *lasting;
}

/// What one command needs: its settings, its inputs and its two streams.
/// To give up, throw `std::runtime_error`: `main` prints the message and exits with 2.
class Session {
 public:
  /// Reads the settings file that is nearest to `paths`, then applies the flags.
  Session(const SharedFlags& flags, const std::vector<std::string>& paths);

  [[nodiscard]] workspace::Listing list_files(const std::vector<std::string>& paths) const;
  /// Ends the progress line, and prints on stderr why parts of the job could not be done. With any,
  /// the exit status will be 2.
  void fail(std::span<const std::string> messages);
  /// `out` or `err`, with the format and whether to use colour there.
  [[nodiscard]] report::Stream stream(report::Output& output) const;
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
  bool has_failed_ = false;
};

}  // namespace schemacheck::cli
