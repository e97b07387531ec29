#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/job.hpp"
#include "report/render.hpp"
#include "report/stream.hpp"

/// What `check`, `list` and `fmt` print, in the format that the settings choose.
namespace schemacheck::report {

/// Writes members of a command's own into its JSON document.
using JsonMembers = std::function<void(JsonWriter&, Places&)>;

/// Whether the format is one document, beside which nothing may be printed.
constexpr bool is_document(Format format) {
  return format == Format::Json || format == Format::Sarif;
}

/// The findings or their statistics, and on request the skipped definitions.
void write_findings(const Stream& stream, const checker::Outcome& outcome,
                    const settings::Settings& settings, const JsonMembers& write_own_members = {});

/// Writes the counts after `check`. The formats for programs get only the essential lines, on
/// `aside`.
void write_summary(const Stream& stream, Output& aside, const checker::Outcome& outcome,
                   const settings::Settings& settings);

/// All that `list` prints: the schemas on `main`, and in the text formats the findings `aside`.
void write_schemas(const Stream& main, const Stream& aside, const checker::Outcome& outcome,
                   const settings::Settings& settings);

/// After a listing, says so if no schema was found or some definitions were skipped.
void write_gaps(const Stream& aside, const checker::Run& run, const settings::Settings& settings,
                bool is_beside_document);

/// The annotation without its parentheses and with canonical spacing: `a!`, `a -> *`, `!`.
std::string alias_text(Alias alias);

/// `3 schemas in 2 files`, or that none was found; and how many definitions were skipped.
std::string describe_scope(const checker::Summary& summary, const settings::Settings& settings);

/// One note for each definition that has no static schema.
std::vector<support::Finding> skipped_as_notes(const checker::Run& run);

}  // namespace schemacheck::report
