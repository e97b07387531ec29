#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <schemacheck/rules.hpp>

#include "c_api/boundary.hpp"

/// What the diagnostics of one schema and those of files have in common.
namespace schemacheck::c_api {

/// A diagnostic that does not exist has no notes and no edits, so any index into them is invalid.
template <typename Item>
auto notes_at(const std::vector<Item>& list, std::size_t index)
    -> decltype(std::span(list[0].notes)) {
  if (index >= list.size()) return {};
  return list[index].notes;
}

template <typename Item>
std::span<const Edit> edits_at(const std::vector<Item>& list, std::size_t index) {
  if (index >= list.size() || !list[index].fix) return {};
  return list[index].fix->edits;
}

template <typename Item>
schemacheck_diagnostic_info describe_diagnostic(const Item& diagnostic, Span span) {
  const Rule* const rule = find_rule(diagnostic.code);
  return {.code = to_c(diagnostic.code),
          .group = to_c(rule != nullptr ? rule->group : std::string_view()),
          .message = to_c(diagnostic.message),
          .severity = static_cast<schemacheck_severity>(diagnostic.severity),
          .span = to_c(span),
          .note_count = diagnostic.notes.size(),
          .edit_count = diagnostic.fix ? diagnostic.fix->edits.size() : 0,
          .fix_is_safe = diagnostic.fix && diagnostic.fix->safe};
}

inline schemacheck_edit_info describe_edit(const Edit& edit) {
  return {to_c(edit.span), to_c(edit.text)};
}

}  // namespace schemacheck::c_api
