#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include <schemacheck/report.hpp>

#include "settings/output.hpp"
#include "support/finding.hpp"
#include "workspace/locator.hpp"
#include "workspace/source.hpp"

namespace schemacheck::report {

using settings::Format;
using settings::TextOptions;
using workspace::File;

struct Place {
  std::string_view path;
  workspace::Position begin;
  workspace::Position end;

  /// `file:line:column`
  [[nodiscard]] std::string name() const;
};

/// Says where in a run's files a span lies.
class Places {
 public:
  /// `files` is indexed by FileId and must outlive this object. The formats that a forge reads name
  /// each file from the root of its repository.
  explicit Places(std::span<const File> files, Format format = Format::Human)
      : files_(files), is_for_forge_(format == Format::Sarif || format == Format::Github) {}

  Place locate(support::FileId file, Span span);
  /// Like `locate`, but the result outlives the run.
  FilePlace copy(support::Location where);
  /// `file:line:column: message`
  std::string describe(const support::Related& related);
  [[nodiscard]] std::string_view text(support::FileId file) const {
    return files_[file].source.text();
  }

 private:
  struct Located {
    std::string path;
    workspace::Locator locator;
  };

  std::span<const File> files_;
  bool is_for_forge_;
  std::unordered_map<support::FileId, Located> located_;
};

}  // namespace schemacheck::report
