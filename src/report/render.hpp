#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/json_writer.hpp"
#include "report/output.hpp"
#include "report/places.hpp"
#include "support/finding.hpp"

namespace schemacheck::report {

using FindingList = std::vector<const support::Finding*>;

FindingList list_of(std::span<const support::Finding> findings);

/// By severity, and then by how likely the group's faults are to raise or to give wrong results.
FindingList worst_first(FindingList findings);

/// The schema or the statement that a finding is in.
using SubjectOf = std::function<Span(const support::Finding&)>;

/// The `human`, `short` or `github` form of the findings, with no summary. Of many in one subject,
/// or without `subject_of` on one line, it shows a few and counts the rest.
void write_text(Output& output, Places& places, const FindingList& all, const TextOptions& options,
                const SubjectOf& subject_of = {});

/// Identifies a finding across versions of its file, together with the file and the rule.
using IdentityOf = std::function<std::string(const support::Finding&)>;

/// A whole SARIF 2.1.0 document. `failures` are the reasons why the tool could not do its job.
/// Without `identity_of`, a finding's fingerprint comes from its message.
void write_sarif(Output& output, Places& places, const FindingList& findings,
                 std::span<const std::string> failures = {}, const IdentityOf& identity_of = {});

/// One diagnostic's members, in the open object.
void write_json_finding(JsonWriter& json, Places& places, const support::Finding& finding);

/// An array of diagnostics under `key`, in the open object.
void write_diagnostics(JsonWriter& json, std::string_view key, Places& places,
                       std::span<const support::Finding> findings);

/// `file`, `line`, `column`, `end_line`, `end_column`, `offset` and `end_offset`.
void write_place(JsonWriter& json, const Place& place);

}  // namespace schemacheck::report
