#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "cli/session.hpp"

namespace schemacheck::cli {

struct Summary {
  explicit Summary(const checker::Run& run);

  /// `3 schemas in 2 files`, or that none was found; and how many definitions were skipped.
  [[nodiscard]] std::string describe_scope(bool shows_skipped) const;

  std::size_t files = 0;
  std::size_t schemas = 0;
  std::size_t skipped = 0;
  std::size_t errors = 0;
  std::size_t warnings = 0;
};

/// Writes members of a command's own into its JSON document.
using JsonMembers = std::function<void(report::JsonWriter&, report::Places&)>;

/// Writes a run's findings in the chosen format, and on request its skipped definitions.
void report_run(Session& session, report::Output& stream, const checker::Run& run,
                const JsonMembers& write_own_members = {});

/// One note for each definition that has no static schema.
std::vector<support::Finding> skipped_as_notes(const checker::Run& run);

/// Whether the chosen format is one document, beside which nothing may be printed.
bool is_document(const Session& session);

}  // namespace schemacheck::cli
