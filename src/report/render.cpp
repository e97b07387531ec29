#include "report/render.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "report/annotations.hpp"
#include "report/human.hpp"
#include "report/text.hpp"
#include "settings/rule_names.hpp"

namespace schemacheck::report {
namespace {

void write_short(Output& output, Places& places, const support::Finding& finding, Palette palette) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const std::string label = fmt::format("{}[{}]", name_of(diagnostic.severity), diagnostic.code);
  output.print(
      "{}: {}: {}\n",
      palette.paint(style::bold, printable(places.locate(finding.file, diagnostic.span).name())),
      palette.paint(style::of(diagnostic.severity), label), printable(diagnostic.message));
}

/// Text for a workflow command, with each of the `reserved` characters percent-encoded.
std::string github_escaped(std::string_view text, std::string_view reserved) {
  std::string escaped;
  for (const char c : text) {
    if (reserved.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
  }
  return printable(escaped);
}

void write_github(Output& output, Places& places, const support::Finding& finding) {
  const Diagnostic& diagnostic = finding.diagnostic;
  const Place place = places.locate(finding.file, diagnostic.span);
  std::string message = message_with_notes(diagnostic);
  for (const support::Related& related : other_places(finding))
    message += '\n' + places.describe(related);

  output.print("::{} file={},line={},",
               diagnostic.severity == Severity::Note ? "notice" : name_of(diagnostic.severity),
               github_escaped(place.path, "%\r\n:,"), place.begin.line);
  // GitHub takes columns only for an annotation on one line.
  if (place.begin.line == place.end.line) {
    output.print("col={},endColumn={},", place.begin.column, place.end.column);
  }
  output.print("endLine={},title=schemacheck ({})::{}\n", place.end.line, diagnostic.code,
               github_escaped(message, "%\r\n"));
}

bool is_error_finding(const support::Finding* finding) {
  return finding->diagnostic.severity == Severity::Error;
}

/// Keeps the first few errors, and the first few others, of each run of findings in one subject.
FindingList thinned(const FindingList& findings, const SubjectOf& subject_of) {
  constexpr std::size_t most_of_subject = 10;
  if (findings.size() <= most_of_subject) return findings;
  FindingList kept;
  support::Location current;
  std::array<std::size_t, 2> counts{};
  for (const support::Finding* finding : findings) {
    const support::Location subject{finding->file, subject_of(*finding)};
    if (std::exchange(current, subject) != subject) counts = {};
    if (++counts[is_error_finding(finding) ? 1 : 0] <= most_of_subject) kept.push_back(finding);
  }
  return kept;
}

}  // namespace

FindingList list_of(std::span<const support::Finding> findings) {
  FindingList list;
  list.reserve(findings.size());
  for (const support::Finding& finding : findings) list.push_back(&finding);
  return list;
}

FindingList worst_first(FindingList findings) {
  std::ranges::stable_sort(findings, {}, [](const support::Finding* finding) {
    constexpr auto groups = std::to_array<std::string_view>(
        {"compatibility", "parse", "kernel", "calls", "registration", "correctness", "compile"});
    const std::string_view group = settings::group_of(finding->diagnostic.code);
    return std::pair(finding->diagnostic.severity,
                     std::ranges::find(groups, group) - groups.begin());
  });
  return findings;
}

void write_text(Output& output, Places& places, const FindingList& all, const TextOptions& options,
                const SubjectOf& subject_of) {
  const SubjectOf line_of = [&](const support::Finding& finding) {
    return Span{0, places.locate(finding.file, finding.diagnostic.span).begin.line};
  };
  const std::size_t limit =
      options.max_findings.value_or(options.format == Format::Short ? 10'000 : 1'000);
  FindingList findings = limit == 0 ? all : thinned(all, subject_of ? subject_of : line_of);
  // GitHub shows only the first ten annotations of each severity.
  if (options.format == Format::Github) findings = worst_first(std::move(findings));
  const std::size_t shown = limit == 0 ? findings.size() : std::min(limit, findings.size());
  std::size_t room_for_errors = std::min<std::size_t>(
      shown, std::count_if(findings.begin(), findings.end(), is_error_finding));
  std::size_t room_for_others = shown - room_for_errors;
  for (const support::Finding* finding : findings) {
    std::size_t& room = is_error_finding(finding) ? room_for_errors : room_for_others;
    if (room == 0) continue;
    --room;
    switch (options.format) {
      case Format::Short: write_short(output, places, *finding, {options.color}); break;
      case Format::Github: write_github(output, places, *finding); break;
      default: write_human(output, places, *finding, options);
    }
  }
  if (shown < all.size()) {
    output.print("{}{} not shown; `--max-findings=0` or `--format=json` gives all\n",
                 options.format == Format::Github ? "::notice::" : "",
                 counted(all.size() - shown, "more finding"));
  }
}

}  // namespace schemacheck::report
