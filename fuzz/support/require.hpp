#pragma once

#include <string_view>

#include <schemacheck/diagnostic.hpp>

namespace schemacheck::fuzz {

/// Prints the property that does not hold, with the `evidence`, and aborts.
[[noreturn]] void fail(std::string_view property, std::string_view evidence = {});

inline void require(bool holds, std::string_view property, std::string_view evidence = {}) {
  if (!holds) fail(property, evidence);
}

/// The span lies inside `text`, and on character boundaries. `owner` says whose it is.
void require_span(Span span, std::string_view text, std::string_view owner);
/// UTF-8 with no control character but those in `allowed`.
void require_printable(std::string_view text, std::string_view allowed = {});
/// A known code, a message, and sound spans in the diagnostic, its notes and its fix.
void require_diagnostic(const Diagnostic& diagnostic, std::string_view text);
/// One JSON document, in the eyes of a parser that is not ours.
void require_json(std::string_view text);

}  // namespace schemacheck::fuzz
