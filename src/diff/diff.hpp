#pragma once

#include <string>

#include "checker/run.hpp"
#include "diff/outcome.hpp"
#include "diff/side.hpp"
#include "settings/settings.hpp"

/// Compares what two sets of files define. It prints nothing.
namespace schemacheck::diff {

struct Request {
  SideFiles before;
  SideFiles after;
  bool forward = false;
  /// The settings file among the run's files, and today's date as `2030-01-31`, for allowances.
  support::FileId settings_file = 0;
  std::string today{};
};

/// `run` comes from `checker::load` over the files of both sides.
Outcome compare_sides(const checker::Run& run, const Request& request,
                      const settings::Settings& settings);

}  // namespace schemacheck::diff
