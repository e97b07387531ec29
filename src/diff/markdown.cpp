#include <algorithm>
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

/// A break that is allowed is a break to its users all the same.
Section section_of(const OperatorOutcome& result, Reader reader) {
  if (result.is_breaking())
    return result.fails() || reader == Reader::User ? Section::Breaking : Section::Allowed;
  return result.status == OperatorChange::Status::Added ? Section::Added : Section::Compatible;
}

void write_change(report::Output& output, report::Places& places, const PlacedChange& change,
                  Reader reader) {
  const Diagnostic& diagnostic = change.finding.diagnostic;
  const auto add_line = [&](std::string_view line) {
    output.print("\\\n    {}", as_message(line));
  };
  output.print("  - {}: {}", as_code(diagnostic.code), as_message(diagnostic.message));
  if (reader == Reader::Author) {
    output.print(" ({})", report::located(places, change.finding));
    for (const Note& note : diagnostic.notes) add_line(note.message);
  } else {
    // The advice says what happens to callers and then, after a semicolon, what the author can do.
    const std::string_view advice = diagnostic.notes.front().message;
    add_line(advice.substr(0, advice.find("; ")));
    if (change.allowance != nullptr) add_line("reason: " + change.allowance->reason);
  }
  output.write("\n");
}

void write_item(report::Output& output, report::Places& places, const OperatorOutcome& result,
                Reader reader) {
  const bool is_added = result.status == OperatorChange::Status::Added;
  std::string title = result.name;
  if (is_added && !result.is_approximate) {
    const std::string text = format(*result.after);
    title += text.substr(text.find('('));
  }
  const bool has_stand_ins =
      result.is_approximate && result.status == OperatorChange::Status::Changed;
  output.print("- {}{}\n", as_code(title), has_stand_ins ? ", going by its Python signature" : "");
  if (is_added) return;
  for (const PlacedChange& change : result.changes) write_change(output, places, change, reader);
}

}  // namespace

void write_markdown(report::Output& output, report::Places& places, const Outcome& outcome,
                    std::span<const std::string> failures, Reader reader) {
  const auto is_listed = [&](const OperatorOutcome& result) {
    return reader == Reader::Author || result.is_public;
  };
  output.write("## Operator schemas\n");
  if (reader == Reader::Author || outcome.summary.found_nothing()) {
    output.print("\n{}\n", summary_line(outcome.summary));
  } else if (std::ranges::none_of(outcome.operators, is_listed)) {
    output.write("\nNo change to a public operator was found.\n");
  }
  report::FindingList problems = report::list_of(outcome.diagnostics);
  if (reader == Reader::User)
    std::erase_if(problems, [](const support::Finding* one) { return is_about_settings(*one); });
  if (!problems.empty() || !failures.empty()) output.write("\n### Problems\n\n");
  report::write_markdown_list(output, places, problems, failures);
  for (std::size_t section = 0; section < section_titles.size(); ++section) {
    bool is_first = true;
    for (const OperatorOutcome& result : outcome.operators) {
      if (!is_listed(result) || section_of(result, reader) != static_cast<Section>(section))
        continue;
      if (is_first) output.print("\n### {}\n\n", section_titles[section]);
      is_first = false;
      write_item(output, places, result, reader);
    }
  }
}

}  // namespace schemacheck::diff
