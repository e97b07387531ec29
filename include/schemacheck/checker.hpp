#pragma once

// Whole projects. Link `schemacheck::checker`, which includes the library for one schema.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/profile.hpp>
#include <schemacheck/report.hpp>

namespace schemacheck {

/// One version of a project.
struct SCHEMACHECK_ABI_TAG Files {
  std::vector<std::string> paths{};  ///< Files and folders on disk.
  /// Contents by path, whose ending gives the language. Each stands in for the file of `paths` with
  /// that name, or else is a file of its own.
  std::map<std::string, std::string> texts{};
  /// Lets the path `-` read standard input, as a file of this name or, if it is empty, as a list.
  std::optional<std::string> stdin_name{};
};

/// A key of the settings file, which is also a flag of the command.
struct Setting {
  std::string_view key;
  std::string_view value_name;  ///< Such as `RULES`. Empty for a switch: `true` or `false`.
  std::string_view help;
};

SCHEMACHECK_API std::vector<Setting> known_settings();

struct SCHEMACHECK_ABI_TAG CheckerOptions {
  /// By key, as typed after the command's flags: `{{"torch", {"2.8"}}, {"select", {"kernel"}}}`.
  std::map<std::string, std::vector<std::string>, std::less<>> settings{};
  std::string config{};   ///< The settings file, if not the one nearest to the paths.
  bool isolated = false;  ///< Use no settings file.
  /// Saves the time to fill `diagnostics`, `operators` and `skipped`, where reports are only
  /// rendered.
  bool render_only = false;
  /// Called from any thread, as files or the schemas of a long list are done.
  std::function<void(std::string_view unit, std::size_t done, std::size_t total)> progress{};
};

/// What a check does to a baseline, besides using that of the settings.
struct SCHEMACHECK_ABI_TAG BaselineUpdate {
  enum class Kind : std::uint8_t {
    None,
    Write,  ///< Stores the findings in `file`.
    Prune,  ///< Removes the stale entries from the settings' baseline.
  };

  Kind kind = Kind::None;
  std::string file{};
};

/// The command is flags around this class. It never prints, and writes only for a `BaselineUpdate`
/// or `Delivery::Write`. A bad setting or an unreadable file is among a report's failures; only
/// exhausted memory throws. Threads may share a Checker.
class SCHEMACHECK_API Checker {
 public:
  explicit Checker(CheckerOptions options = {}) : options_(std::move(options)) {}

  [[nodiscard]] Report check(const Files& files, const BaselineUpdate& baseline = {}) const;
  /// Finds the operators, and only the mistakes that keep one from being read. The text formats of
  /// the report are a snapshot.
  [[nodiscard]] Report list(const Files& files) const;
  /// All that is known about the operators that match a pattern, such as `blur` or `lab::conv*`, or
  /// about all of them. A pattern that matches nothing is a failure.
  [[nodiscard]] ShowReport show(const Files& files,
                                const std::vector<std::string>& patterns = {}) const;
  /// Applies the fixes. The report has the `changes`, and the findings that are left. Only fixes
  /// that are written can go with an update of the baseline.
  [[nodiscard]] Report fix(const Files& files, Delivery delivery = Delivery::Report,
                           const BaselineUpdate& baseline = {}) const;
  /// Gives schemas their canonical spacing: in lists, and in the source files that are named.
  [[nodiscard]] Report format(const Files& files, Delivery delivery = Delivery::Report) const;

  /// With `forward`, a change also breaks if callers of the new version could fail on the old.
  [[nodiscard]] DiffReport diff(const Files& before, const Files& after,
                                bool forward = false) const;
  /// Takes the old version of `paths` from git.
  [[nodiscard]] DiffReport diff_against(const std::string& ref,
                                        const std::vector<std::string>& paths,
                                        bool forward = false) const;

  /// Renders as the explanation of a code, or as a table of a group's rules or of all.
  [[nodiscard]] BasicReport explain(const std::optional<std::string>& code_or_group = {}) const;

 private:
  CheckerOptions options_;
};

/// Speaks the Language Server Protocol on two file descriptors until the client leaves, and gives
/// the exit status.
SCHEMACHECK_API int serve(int input, int output, const CheckerOptions& options = {});

struct SCHEMACHECK_ABI_TAG InferOptions {
  std::string function{};  ///< By default, the last one at the top of the module.
  std::string name{};      ///< The operator's. By default, the function's.
  /// The parameters that the function writes, or the one word `unknown` for all tensors.
  std::vector<std::string> mutates_args{};
  TorchRange torch{};
};

/// What `torch.library.infer_schema` makes of a Python function's type hints. `source` is the text
/// of its module, which is never run, and the spans of the diagnostics are offsets into that.
SCHEMACHECK_API ParseResult infer_schema(std::string_view source, const InferOptions& options = {});

}  // namespace schemacheck
