#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "diff/comparison.hpp"
#include "report/outcome.hpp"

namespace schemacheck::diff {

/// All that `diff` prints. Warnings that the format has no place for go `aside`.
void write_result(const report::Stream& stream, report::Output& aside, const Result& result);

/// The outcome in any format. `failures` are the reasons why it is incomplete.
void write_outcome(report::Output& output, report::Places& places, const Outcome& outcome,
                   const report::TextOptions& options, std::span<const std::string> failures);

inline bool is_about_settings(const support::Finding& finding) {
  return finding.diagnostic.code == "stale-allowance";
}

/// The author of a change gets places, remedies and every operator. Users get release notes.
enum class Reader : std::uint8_t { Author, User };

void write_markdown(report::Output& output, report::Places& places, const Outcome& outcome,
                    std::span<const std::string> failures, Reader reader);

/// The verdict and the counts in one line.
std::string summary_line(const Summary& summary);

}  // namespace schemacheck::diff
