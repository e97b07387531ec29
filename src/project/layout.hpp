#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <schemacheck/options.hpp>
#include "project/build_scripts.hpp"
#include "schema/releases.hpp"
#include "support/derived.hpp"
#include "support/snapshot.hpp"

namespace schemacheck::project {

enum class Purpose : std::uint8_t { Product, Example, Test };

/// Guesses a file's purpose from the names in its path below the project's root.
Purpose purpose_of(std::string_view path);

/// The oldest PyTorch that a project declares that it works with.
struct Requirement {
  std::string file;
  TorchVersion oldest;

  [[nodiscard]] std::string release() const { return schema::describe(oldest); }

  friend auto operator<=>(const Requirement&, const Requirement&) = default;
};

/// What the folders of a project say about its files. Any thread may ask.
class Layout {
 public:
  explicit Layout(const support::Snapshot& snapshot);

  /// The nearest folder above the file with a `setup.py`, `pyproject.toml` or `build.toml`.
  [[nodiscard]] const std::optional<std::string>& build_root(support::FileId file) const;
  /// The folder whose files share a namespace from the build: the build root, or else the file's
  /// own folder.
  [[nodiscard]] std::string_view build_scope(support::FileId file) const;
  /// The PyTorch requirement of the file's sub-project.
  [[nodiscard]] const std::optional<Requirement>& requirement(support::FileId file) const;
  [[nodiscard]] Purpose purpose(support::FileId file) const;
  [[nodiscard]] bool is_test_or_example(support::FileId file) const {
    return purpose(file) != Purpose::Product;
  }
  [[nodiscard]] const BuildMention& in_build(support::FileId file) const {
    return named_.get(file);
  }

 private:
  [[nodiscard]] std::optional<std::string> find_root(const std::string& folder) const;
  [[nodiscard]] std::string find_top() const;
  [[nodiscard]] std::optional<Requirement> find_requirement(const std::string& root) const;

  const support::Snapshot& snapshot_;
  support::DerivedMap<std::string, std::optional<std::string>> roots_;  // by folder
  /// The folder that holds all the files. Its own name says nothing about their purpose.
  support::Derived<std::string> top_;
  support::DerivedMap<support::FileId, BuildMention> named_;
  support::DerivedMap<std::string, std::optional<Requirement>> requirements_;  // by build root
};

}  // namespace schemacheck::project
