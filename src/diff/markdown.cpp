#include <algorithm>
#include <array>
#include <cstdint>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "diff/render.hpp"
#include "report/text.hpp"

namespace schemacheck::diff {
namespace {

/// Escapes whatever Markdown or HTML could read as markup.
std::string as_prose(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]<>&|~$#@!";
  std::string escaped;
  for (const char c : report::printable(text)) {
    if (markup.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// A code span, fenced by more backticks than the text has in a row.
std::string as_code(std::string_view text) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return fmt::format("{0}{1}{2}{1}{0}", fence, longest > 0 ? " " : "", report::printable(text));
}

/// A message's backticks become code spans. If users' text brings its own, the wrong parts may be
/// set as code, but every part is still either code or escaped.
std::string as_message(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t open = text.find('`');
    const std::size_t close = open == std::string_view::npos ? open : text.find('`', open + 1);
    const bool is_plain_span = close != std::string_view::npos && close > open + 1 &&
                               !text.substr(close + 1).starts_with('`');
    if (!is_plain_span) return result + as_prose(text);
    result += as_prose(text.substr(0, open)) + as_code(text.substr(open + 1, close - open - 1));
    text.remove_prefix(close + 1);
  }
  return result;
}

std::string located(report::Places& places, const support::Finding& finding) {
  const report::Place place = places.locate(finding.file, finding.diagnostic.span);
  return as_code(fmt::format("{}:{}", place.path, place.begin.line));
}

enum class Section : std::uint8_t { Breaking, Allowed, Compatible, Added };

constexpr std::array<std::string_view, 4> section_titles = {"Breaking changes", "Allowed breaks",
                                                            "Compatible changes", "New operators"};

Section section_of(const OperatorOutcome& result) {
  if (result.is_breaking()) return result.fails() ? Section::Breaking : Section::Allowed;
  return result.status == OperatorChange::Status::Added ? Section::Added : Section::Compatible;
}

void write_item(report::Output& output, report::Places& places, const OperatorOutcome& result) {
  if (result.status == OperatorChange::Status::Added) {
    const std::string text = format(*result.after);
    return output.print("- {}\n", as_code(result.name + text.substr(text.find('('))));
  }
  output.print("- {}\n", as_code(result.name));
  for (const PlacedChange& change : result.changes) {
    const Diagnostic& diagnostic = change.finding.diagnostic;
    output.print("  - {}: {} ({})", as_code(diagnostic.code), as_message(diagnostic.message),
                 located(places, change.finding));
    for (const Note& note : diagnostic.notes) output.print("\\\n    {}", as_message(note.message));
    output.write("\n");
  }
}

}  // namespace

void write_markdown(report::Output& output, report::Places& places, const Outcome& outcome,
                    std::span<const std::string> failures) {
  output.print("## Operator schemas\n\n{}\n", summary_line(outcome.summary));
  if (!outcome.diagnostics.empty() || !failures.empty()) output.write("\n### Problems\n\n");
  for (const std::string& failure : failures) output.print("- error: {}\n", as_message(failure));
  for (const support::Finding& finding : outcome.diagnostics) {
    output.print("- {}: {} ({})\n", report::name_of(finding.diagnostic.severity),
                 as_message(finding.diagnostic.message), located(places, finding));
  }
  for (std::size_t section = 0; section < section_titles.size(); ++section) {
    bool is_first = true;
    for (const OperatorOutcome& result : outcome.operators) {
      if (section_of(result) != static_cast<Section>(section)) continue;
      if (is_first) output.print("\n### {}\n\n", section_titles[section]);
      is_first = false;
      write_item(output, places, result);
    }
  }
}

}  // namespace schemacheck::diff
