#include <span>
#include <string>

#include "c_api/boundary.hpp"
#include "c_api/diagnostics.hpp"
#include "c_api/project/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

static_assert(same_value(SCHEMACHECK_ORIGIN_KERNEL, FileOperator::Origin::Kernel) &&
              same_value(SCHEMACHECK_FORMAT_GITHUB, OutputFormat::Github));

schemacheck_file_diagnostic_info describe_file_diagnostic(const FileDiagnostic& diagnostic) {
  return {describe_diagnostic(diagnostic, diagnostic.place.bytes),
          describe_place(diagnostic.place)};
}

schemacheck_file_note_info describe_file_note(const FileNote& note) {
  return {.message = to_c(note.message),
          .place = note.place ? describe_place(*note.place) : schemacheck_place{.file = to_c("")},
          .has_place = note.place.has_value(),
          .is_help = note.kind == Note::Kind::Help};
}

}  // namespace

schemacheck_status schemacheck_report_describe(const schemacheck_report* report,
                                               schemacheck_report_info* info) {
  const auto make = [&]() -> schemacheck_report_info {
    const Report& whole = report->value;
    return {whole.diagnostics.size(), whole.operators.size(), whole.failures.size(), whole.passed};
  };
  return produce(info, make, report);
}

schemacheck_status schemacheck_report_diagnostic(const schemacheck_report* report, size_t index,
                                                 schemacheck_file_diagnostic_info* info) {
  const auto items = [&] { return std::span(report->value.diagnostics); };
  return produce_item(info, items, index, describe_file_diagnostic, report);
}

schemacheck_status schemacheck_report_note(const schemacheck_report* report, size_t index,
                                           size_t note_index, schemacheck_file_note_info* info) {
  const auto items = [&] { return notes_at(report->value.diagnostics, index); };
  return produce_item(info, items, note_index, describe_file_note, report);
}

schemacheck_status schemacheck_report_edit(const schemacheck_report* report, size_t index,
                                           size_t edit_index, schemacheck_edit_info* info) {
  const auto items = [&] { return edits_at(report->value.diagnostics, index); };
  return produce_item(info, items, edit_index, describe_edit, report);
}

schemacheck_status schemacheck_report_operator(const schemacheck_report* report, size_t index,
                                               schemacheck_file_operator_info* info) {
  const auto items = [&] { return std::span(report->value.operators); };
  const auto describe = [&](const FileOperator& found) -> schemacheck_file_operator_info {
    return {&report->schemas[index], describe_place(found.place),
            static_cast<schemacheck_origin>(found.origin)};
  };
  return produce_item(info, items, index, describe, report);
}

schemacheck_status schemacheck_report_failure(const schemacheck_report* report, size_t index,
                                              schemacheck_view* message) {
  const auto items = [&] { return std::span(report->value.failures); };
  const auto view = [](const std::string& failure) { return to_c(failure); };
  return produce_item(message, items, index, view, report);
}

schemacheck_status schemacheck_report_render(const schemacheck_report* report, int format,
                                             schemacheck_string* text) {
  clear(text);
  if (format < SCHEMACHECK_FORMAT_HUMAN || format > SCHEMACHECK_FORMAT_GITHUB) {
    return SCHEMACHECK_INVALID_ARGUMENT;
  }
  const auto make = [&] {
    return copy_to_c(report->value.render(static_cast<OutputFormat>(format)));
  };
  return produce(text, make, report);
}

void schemacheck_report_free(schemacheck_report* report) { delete report; }
