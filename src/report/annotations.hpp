#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "report/text.hpp"
#include "support/finding.hpp"

/// What all formats say about a finding's notes and other places.
namespace schemacheck::report {

/// The notes that have a place of their own, then the related places.
inline std::vector<support::Related> other_places(const support::Finding& finding) {
  std::vector<support::Related> places;
  for (const Note& note : finding.diagnostic.notes) {
    if (note.span) places.push_back({finding.file, *note.span, note.message});
  }
  places.insert(places.end(), finding.related.begin(), finding.related.end());
  return places;
}

/// The message with a line for each note that has no place.
inline std::string message_with_notes(const Diagnostic& diagnostic) {
  std::string message = diagnostic.message;
  for (const Note& note : diagnostic.notes) {
    if (!note.span) message += fmt::format("\n{}: {}", label_of(note), note.message);
  }
  return message;
}

}  // namespace schemacheck::report
