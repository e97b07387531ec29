#pragma once

#include <string>
#include <vector>

#include <schemacheck/checker.hpp>

#include "settings/load.hpp"
#include "workspace/listing.hpp"

/// From a caller's arguments to what a run takes. Each throws `std::runtime_error` for a mistake.
namespace schemacheck::api {

inline settings::Choices choices_of(const CheckerOptions& options) {
  return {options.settings, options.config, options.isolated};
}

/// The paths for which the nearest settings file is looked for.
std::vector<std::string> places_of(const Files& files);

/// For any job but a diff.
settings::Settings load_settings(const settings::Choices& choices, const Files& files);

bool reads_stdin(const Files& files);

workspace::Listing list_files(const Files& files, const settings::Settings& settings);

}  // namespace schemacheck::api
