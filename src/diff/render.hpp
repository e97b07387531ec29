#pragma once

#include <span>
#include <string>

#include "diff/outcome.hpp"
#include "report/output.hpp"
#include "report/places.hpp"
#include "report/render.hpp"

namespace schemacheck::diff {

/// The outcome in any format. `failures` are the reasons why it is incomplete.
void write_outcome(report::Output& output, report::Places& places, const Outcome& outcome,
                   const report::TextOptions& options, std::span<const std::string> failures);

/// A summary for a pull request or release notes.
void write_markdown(report::Output& output, report::Places& places, const Outcome& outcome,
                    std::span<const std::string> failures);

/// The verdict and the counts in one line.
std::string summary_line(const Summary& summary);

}  // namespace schemacheck::diff
