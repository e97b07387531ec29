#pragma once

// What a `Checker` finds. Every value here owns all that it needs.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <schemacheck/compatibility.hpp>
#include <schemacheck/diagnostic.hpp>
#include <schemacheck/export.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

/// Lines and columns count from 1, a column in code points. Ends are exclusive.
struct FilePlace {
  std::string file;
  std::uint32_t line = 1;
  std::uint32_t column = 1;
  std::uint32_t end_line = 1;
  std::uint32_t end_column = 1;
  Span bytes;  ///< In the file as it is stored.
};

struct FileNote {
  Note::Kind kind = Note::Kind::Context;
  std::string message;
  std::optional<FilePlace> place{};  ///< Possibly in another file.
};

struct FileDiagnostic {
  std::string_view code;  ///< A rule's code, in static storage.
  Severity severity = Severity::Error;
  std::string message;
  FilePlace place;
  std::vector<FileNote> notes{};
  std::optional<Fix> fix{};  ///< Its spans are bytes of `place.file`, and its texts are UTF-8.
};

struct FileOperator {
  /// Where the schema comes from: its text, a Python function's hints, or a C++ kernel's type.
  enum class Origin : std::uint8_t { Written, Hints, Kernel };

  Schema schema;  ///< With the namespace of its library, if that is known.
  FilePlace place;
  Origin origin = Origin::Written;
};

/// A file's bytes before and after its fixes, or its formatting.
struct SCHEMACHECK_API FileChange {
  std::string file;
  std::string before;
  std::string after;
  std::size_t fixes = 0;

  /// For `git apply` or `patch -p1`.
  [[nodiscard]] std::string patch() const;
  /// Rewrites the file in one step, if it still holds `before`. Otherwise it says why not, and the
  /// file is as it was.
  [[nodiscard]] std::optional<std::string> write() const;
};

/// What becomes of changes, besides being in the report.
enum class Delivery : std::uint8_t {
  Report,  ///< Nothing more.
  Patch,   ///< The report renders as their patch, and passes only if the files pass as they are.
  Write,   ///< The files are rewritten. The report of standard input renders as its new text.
};

/// Only a diff has `Markdown`; any other report takes it for `Human`.
enum class OutputFormat : std::uint8_t { Human, Short, Json, Sarif, Github, Markdown };

/// What all reports have.
struct SCHEMACHECK_API SCHEMACHECK_ABI_TAG BasicReport {
  class Renderer;

  std::vector<FileDiagnostic> diagnostics{};  ///< By file, offset and code.
  std::vector<std::string> failures{};        ///< Why the job, or a part of it, could not be done.
  /// Whether the command would exit with 0. A report with failures never passes.
  bool passed = false;
  std::shared_ptr<const Renderer> renderer{};

  /// What the command prints on stdout. Changing the members above has no effect on it.
  [[nodiscard]] std::string render(OutputFormat format = OutputFormat::Human,
                                   bool color = false) const;
  /// Prints on two file descriptors as the command does, in the format and colours of the settings.
  /// Gives its exit status: 0 if it passed, 2 after a failure, also to print, and otherwise 1.
  [[nodiscard]] int print(int out = 1, int err = 2) const;
};

struct Report : BasicReport {
  std::vector<FileOperator> operators{};  ///< By file and offset.
  std::vector<FileChange> changes{};      ///< Only from `fix` and `format`.
};

struct OperatorDiff {
  std::string name;  ///< `ns::op.overload`
  OperatorChange::Status status = OperatorChange::Status::Changed;
  bool breaking = false;
  bool allowed = false;  ///< It breaks, and `allow-breaking` covers each break.
  /// PyTorch's own verdicts on a changed operator; otherwise false.
  bool torch_backward = false;
  bool torch_forward = false;
  std::vector<FileDiagnostic> changes{};
};

/// Its `diagnostics` are syntax errors, operators that could not be compared and stale allowances.
struct DiffReport : BasicReport {
  std::vector<OperatorDiff> operators{};  ///< Those that were added, removed or changed.
};

}  // namespace schemacheck
