#include <array>
#include <cstdint>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "diff/render.hpp"
#include "report/markdown.hpp"

namespace schemacheck::diff {
namespace {

using report::as_code;
using report::as_message;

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
                 report::located(places, change.finding));
    for (const Note& note : diagnostic.notes) output.print("\\\n    {}", as_message(note.message));
    output.write("\n");
  }
}

}  // namespace

void write_markdown(report::Output& output, report::Places& places, const Outcome& outcome,
                    std::span<const std::string> failures) {
  output.print("## Operator schemas\n\n{}\n", summary_line(outcome.summary));
  if (!outcome.diagnostics.empty() || !failures.empty()) output.write("\n### Problems\n\n");
  report::write_markdown_list(output, places, report::list_of(outcome.diagnostics), failures);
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
