#include "report/human.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/annotations.hpp"
#include "report/palette.hpp"
#include "report/snippet.hpp"
#include "report/text.hpp"

namespace schemacheck::report {
namespace {

/// Source lines under a heading.
struct Excerpt {
  std::string heading;
  std::string location;
  std::vector<SnippetLine> lines;
  Style style;
};

class HumanWriter {
 public:
  HumanWriter(Output& output, Places& places, const TextOptions& options)
      : output_(output), places_(places), palette_{options.color}, width_(options.line_width) {}

  void write(const support::Finding& finding) {
    const std::vector<Excerpt> excerpts = excerpts_of(finding);
    for (const Excerpt& excerpt : excerpts) {
      for (const SnippetLine& line : excerpt.lines) {
        gutter_ = std::max(gutter_, fmt::format_int(line.number).size());
      }
    }
    write_excerpt(excerpts.front());
    for (const Note& note : finding.diagnostic.notes) {
      if (note.span) continue;
      output_.print("{} {}: {}\n", margin("", '='), palette_.paint(style::bold, label_of(note)),
                    printable(note.message));
    }
    std::for_each(excerpts.begin() + 1, excerpts.end(),
                  [&](const Excerpt& e) { write_excerpt(e); });
    output_.write("\n");
  }

 private:
  std::vector<Excerpt> excerpts_of(const support::Finding& finding) {
    const Diagnostic& diagnostic = finding.diagnostic;
    const Style main_style = style::of(diagnostic.severity);
    const std::string label = fmt::format("{}[{}]", name_of(diagnostic.severity), diagnostic.code);
    std::vector<Excerpt> excerpts;
    excerpts.push_back(excerpt_at(finding.file, diagnostic.span, '^', main_style));
    excerpts.back().heading =
        heading(main_style, label, palette_.paint(style::bold, printable(diagnostic.message)));
    for (const support::Related& related : other_places(finding)) {
      excerpts.push_back(excerpt_at(related.file, related.span, '-', style::note));
      excerpts.back().heading = heading(style::note, "note", printable(related.message));
    }
    if (diagnostic.fix && !diagnostic.fix->edits.empty()) {
      const Fix& fix = *diagnostic.fix;
      const std::uint32_t line = places_.locate(finding.file, fix.edits.front().span).begin.line;
      excerpts.push_back(
          {fix.safe ? heading(style::good, "fix", "`--fix` writes")
                    : heading(style::good, "possible fix", "`--fix --unsafe-fixes` writes"),
           "", fixed_snippet(places_.text(finding.file), line, fix, width_), style::good});
    }
    return excerpts;
  }

  Excerpt excerpt_at(support::FileId file, Span span, char mark, Style mark_style) {
    const Place place = places_.locate(file, span);
    return {"", printable(place.name()),
            snippet(places_.text(file), place.begin.line, span, mark, width_), mark_style};
  }

  [[nodiscard]] std::string heading(Style label_style, std::string_view label,
                                    std::string_view text) const {
    return fmt::format("{}: {}", palette_.paint(label_style, label), text);
  }

  [[nodiscard]] std::string margin(std::string_view number, char rule) const {
    return palette_.paint(style::frame, fmt::format("{:>{}} {}", number, gutter_, rule));
  }

  void write_excerpt(const Excerpt& excerpt) {
    output_.print("{}\n", excerpt.heading);
    if (!excerpt.location.empty()) {
      output_.print("{:{}}{} {}\n", "", gutter_, palette_.paint(style::frame, "-->"),
                    excerpt.location);
    }
    output_.print("{}\n", margin("", '|'));
    for (const SnippetLine& line : excerpt.lines) {
      if (line.number == 0) {
        output_.print("{}\n", palette_.paint(style::frame, "..."));
        continue;
      }
      output_.print("{} {}\n", margin(fmt::to_string(line.number), '|'), line.text);
      if (line.underline.empty()) continue;
      output_.print("{} {}\n", margin("", '|'), palette_.paint(excerpt.style, line.underline));
    }
  }

  Output& output_;
  Places& places_;
  Palette palette_;
  std::size_t width_;
  std::size_t gutter_ = 1;
};

}  // namespace

void write_human(Output& output, Places& places, const support::Finding& finding,
                 const TextOptions& options) {
  HumanWriter(output, places, options).write(finding);
}

}  // namespace schemacheck::report
