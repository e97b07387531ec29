#pragma once

#include <string>
#include <vector>

#include "diff/outcome.hpp"
#include "diff/side.hpp"
#include "settings/settings.hpp"

/// Compares what two sets of files define. It prints nothing.
namespace schemacheck::diff {

struct Request {
  Version before;
  Version after;
  bool forward = false;
  /// As `2030-01-31`, for allowances.
  std::string today{};
  /// The allowances that the old version's settings already had.
  std::vector<settings::Allowance> merged_allowances{};
};

/// The outcome's FileIds count the files of `before`, then those of `after`, then the settings
/// file.
Outcome compare_sides(const Request& request, const settings::Settings& settings);

}  // namespace schemacheck::diff
