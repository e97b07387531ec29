#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diff/diff.hpp"
#include "workspace/listing.hpp"

/// From paths to all that `diff` reports.
namespace schemacheck::diff {

/// It points into the settings.
struct Result {
  Request request;
  Outcome outcome{};
  /// The old version's files, the new one's, and the settings file.
  std::vector<workspace::File> files{};
  std::optional<std::string> ref{};     // where the old files come from, if from git
  std::vector<std::string> failures{};  // the reasons for exit status 2

  /// The old version has no schemas and the new has, as after a snapshot that failed.
  [[nodiscard]] bool has_empty_past() const;
  /// Whether it gives exit status 1.
  [[nodiscard]] bool fails(const settings::Settings& settings) const;
};

/// A version, and the path that its files' paths start with.
struct NamedListing {
  workspace::Listing listing;
  std::string path{};
};

Result compare_listings(NamedListing before, NamedListing after, const settings::Settings& settings,
                        bool forward, const checker::Progress& progress = {});

/// Takes the old version of `paths` from git. Throws `std::runtime_error` if there is no
/// repository, or if `ref` is unknown.
Result compare_against(const std::string& ref, const std::vector<std::string>& paths,
                       const settings::Settings& settings, bool forward,
                       const checker::Progress& progress = {});

}  // namespace schemacheck::diff
