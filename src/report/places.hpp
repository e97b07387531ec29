#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "support/finding.hpp"
#include "workspace/locator.hpp"
#include "workspace/source.hpp"

namespace schemacheck::report {

struct File {
  std::string path;
  workspace::Source source{};  // empty where nothing refers to the file
};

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
  /// `files` is indexed by FileId and must outlive this object.
  explicit Places(std::span<const File> files) : files_(files) {}

  Place locate(support::FileId file, Span span) {
    workspace::Locator& locator = locators_.try_emplace(file, files_[file].source).first->second;
    return {files_[file].path, locator.locate(span.begin), locator.locate(span.end)};
  }
  /// `file:line:column: message`
  std::string describe(const support::Related& related);
  [[nodiscard]] std::string_view text(support::FileId file) const {
    return files_[file].source.text();
  }

 private:
  std::span<const File> files_;
  std::unordered_map<support::FileId, workspace::Locator> locators_;
};

}  // namespace schemacheck::report
