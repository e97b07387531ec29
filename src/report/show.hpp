#pragma once

#include <span>
#include <string>
#include <vector>

#include <schemacheck/profile.hpp>

#include "checker/job.hpp"
#include "report/stream.hpp"

/// What `show` finds and prints.
namespace schemacheck::report {

/// The operators of a `load` that match any pattern, or all if there is none. A pattern that
/// matches nothing is added to the outcome's failures.
std::vector<OperatorProfile> profiles_of(checker::Outcome& outcome,
                                         std::span<const std::string> patterns, unsigned jobs,
                                         const checker::Progress& progress);

/// The `human` format is a table unless `has_patterns`. The text formats put findings `aside`.
void write_profiles(const Stream& main, const Stream& aside, const checker::Outcome& outcome,
                    std::span<const OperatorProfile> profiles, bool has_patterns,
                    settings::Settings settings);

}  // namespace schemacheck::report
