#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "support/derived.hpp"
#include "support/language.hpp"
#include "support/location.hpp"

namespace schemacheck::support {

/// The files of one version of a project. Any thread may call it, and a `Derived` value that does
/// depends on the answer.
class Snapshot {
 public:
  virtual ~Snapshot() = default;

  /// The files that the run was asked to check, sorted by path.
  [[nodiscard]] virtual std::span<const FileId> files() const = 0;
  /// One of those, or a neighbour such as the header of a named file. `path` is spelt as `path()`
  /// would spell it, but may have `.` and `..` parts.
  [[nodiscard]] virtual std::optional<FileId> find(std::string_view path) const = 0;

  /// As the user would name it: relative to the current folder, or absolute.
  [[nodiscard]] virtual std::string_view path(FileId file) const = 0;
  [[nodiscard]] virtual Language language(FileId file) const = 0;
  /// Decoded. Empty if the file cannot be read or is not text.
  [[nodiscard]] virtual std::string_view text(FileId file) const = 0;

  [[nodiscard]] virtual const Clock& clock() const = 0;
};

}  // namespace schemacheck::support
