#pragma once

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
  std::string ref{};  // that it comes from, if from git
};

Result compare_listings(NamedListing before, NamedListing after, const settings::Settings& settings,
                        bool forward, const checker::Progress& progress = {});

/// Takes the versions of `paths` from git, as `workspace::read_versions` does.
Result compare_against(const std::string& range, const std::vector<std::string>& paths,
                       const settings::Settings& settings, bool forward,
                       const checker::Progress& progress = {});

}  // namespace schemacheck::diff
