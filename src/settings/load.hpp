#pragma once

#include <map>
#include <string>
#include <vector>

#include "settings/settings.hpp"
#include "workspace/walk.hpp"

namespace schemacheck::settings {

/// What a front end adds to the settings file.
struct Choices {
  /// By key, each as it would be typed after its flag.
  std::map<std::string, std::vector<std::string>, std::less<>> values;
  std::string config;     // the settings file, if not the nearest
  bool isolated = false;  // no settings file
};

/// Reads the settings file that is nearest to `paths`, then applies the choices.
/// Throws `std::runtime_error` for a mistake in either.
Settings load(const Choices& choices, const std::vector<std::string>& paths);

inline workspace::WalkOptions walk_options(const Settings& settings) {
  return {.exclude = {{settings.exclude}, {settings.exclude_in_file, settings.root}},
          .jobs = settings.jobs,
          .tracked_only = settings.is_pre_commit};
}

}  // namespace schemacheck::settings
