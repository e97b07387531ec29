#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/render.hpp"

/// Users' text in Markdown, where it must stay text.
namespace schemacheck::report {

/// A code span, fenced by more backticks than the text has in a row.
std::string as_code(std::string_view text);

/// A message's backticks become code spans. If users' text brings its own, the wrong parts may be
/// set as code, but every part is still either code or escaped.
std::string as_message(std::string_view text);

/// `file:line`, as code.
std::string located(Places& places, const support::Finding& finding);

/// An item for each failure and each finding, the worst first.
void write_markdown_list(Output& output, Places& places, const FindingList& findings,
                         std::span<const std::string> failures);

}  // namespace schemacheck::report
