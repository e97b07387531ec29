#pragma once

// Whole projects. Link `schemacheck::checker`, which includes the library for one schema.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/report.hpp>

namespace schemacheck {

/// One version of a project.
struct SCHEMACHECK_ABI_TAG Files {
  std::vector<std::string> paths{};  ///< Files and folders on disk.
  /// Contents by path, whose ending gives the language. Each stands in for the file of `paths` with
  /// that name, or else is a file of its own.
  std::map<std::string, std::string> texts{};
};

struct SCHEMACHECK_ABI_TAG CheckerOptions {
  /// By key, as typed after the command's flags: `{{"torch", {"2.8"}}, {"select", {"kernel"}}}`.
  std::map<std::string, std::vector<std::string>, std::less<>> settings{};
  std::string config{};   ///< The settings file, if not the one nearest to the paths.
  bool isolated = false;  ///< Use no settings file.
};

/// Does what the command does, and neither prints nor writes. A bad setting or an unreadable file
/// is among a report's failures; only exhausted memory throws. Threads may share a Checker.
class SCHEMACHECK_API Checker {
 public:
  explicit Checker(CheckerOptions options = {}) : options_(std::move(options)) {}

  [[nodiscard]] Report check(const Files& files) const;
  /// Finds the operators, and only the mistakes that keep one from being read. The text formats of
  /// the report are a snapshot.
  [[nodiscard]] Report list(const Files& files) const;
  /// Applies the fixes in memory. The report has the `changes`, and the findings that are left.
  [[nodiscard]] Report fix(const Files& files) const;

  /// With `forward`, a change also breaks if callers of the new version could fail on the old.
  [[nodiscard]] DiffReport diff(const Files& before, const Files& after,
                                bool forward = false) const;
  /// Takes the old version of `paths` from git.
  [[nodiscard]] DiffReport diff_against(const std::string& ref,
                                        const std::vector<std::string>& paths,
                                        bool forward = false) const;

 private:
  CheckerOptions options_;
};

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
