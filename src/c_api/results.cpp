#include <span>

#include "c_api/boundary.hpp"
#include "c_api/diagnostics.hpp"
#include "c_api/handles.hpp"

using namespace schemacheck;
using namespace schemacheck::c_api;

namespace {

static_assert(same_value(SCHEMACHECK_SEVERITY_ERROR, Severity::Error) &&
              same_value(SCHEMACHECK_SEVERITY_WARNING, Severity::Warning) &&
              same_value(SCHEMACHECK_SEVERITY_NOTE, Severity::Note));

schemacheck_note_info describe_note(const Note& note) {
  return {.message = to_c(note.message),
          .span = to_c(note.span.value_or(Span{})),
          .has_span = note.span.has_value(),
          .is_help = note.kind == Note::Kind::Help};
}

schemacheck_change_info describe_change(const Change& change) {
  return {.code = to_c(change.code),
          .message = to_c(change.message),
          .advice = to_c(change.advice),
          .old_span = to_c(change.old_span.value_or(Span{})),
          .new_span = to_c(change.new_span.value_or(Span{})),
          .breaking = change.breaking,
          .breaks_forward = change.breaks_forward};
}

}  // namespace

schemacheck_status schemacheck_diagnostics_count(const schemacheck_diagnostics* diagnostics,
                                                 size_t* count) {
  const auto make = [&] { return diagnostics->value.size(); };
  return produce(count, make, diagnostics);
}

schemacheck_status schemacheck_diagnostics_get(const schemacheck_diagnostics* diagnostics,
                                               size_t index, schemacheck_diagnostic_info* info) {
  const auto items = [&] { return std::span(diagnostics->value); };
  const auto describe = [](const Diagnostic& one) { return describe_diagnostic(one, one.span); };
  return produce_item(info, items, index, describe, diagnostics);
}

schemacheck_status schemacheck_diagnostics_note(const schemacheck_diagnostics* diagnostics,
                                                size_t index, size_t note_index,
                                                schemacheck_note_info* info) {
  const auto items = [&] { return notes_at(diagnostics->value, index); };
  return produce_item(info, items, note_index, describe_note, diagnostics);
}

schemacheck_status schemacheck_diagnostics_edit(const schemacheck_diagnostics* diagnostics,
                                                size_t index, size_t edit_index,
                                                schemacheck_edit_info* info) {
  const auto items = [&] { return edits_at(diagnostics->value, index); };
  return produce_item(info, items, edit_index, describe_edit, diagnostics);
}

void schemacheck_diagnostics_free(schemacheck_diagnostics* diagnostics) { delete diagnostics; }

schemacheck_status schemacheck_comparison_describe(const schemacheck_comparison* comparison,
                                                   schemacheck_comparison_info* info) {
  const auto make = [&]() -> schemacheck_comparison_info {
    const Comparison& whole = comparison->value;
    return {.change_count = whole.changes.size(),
            .breaking = whole.breaking,
            .breaks_forward = whole.breaks_forward,
            .torch_backward = whole.torch_backward,
            .torch_forward = whole.torch_forward};
  };
  return produce(info, make, comparison);
}

schemacheck_status schemacheck_comparison_change(const schemacheck_comparison* comparison,
                                                 size_t index, schemacheck_change_info* info) {
  const auto items = [&] { return std::span(comparison->value.changes); };
  return produce_item(info, items, index, describe_change, comparison);
}

void schemacheck_comparison_free(schemacheck_comparison* comparison) { delete comparison; }
