#include "display/excerpts.hpp"

#include <algorithm>
#include <iterator>
#include <vector>

#include <fmt/format.h>

#include "display/palette.hpp"
#include "display/snippet.hpp"
#include "display/text.hpp"

namespace schemacheck::display {
namespace {

/// Source lines under a heading.
struct Excerpt {
  Style style;
  std::string label;
  std::string heading;
  std::vector<SnippetLine> lines;
  const Spot* spot = nullptr;
};

class ExcerptWriter {
 public:
  ExcerptWriter(Palette palette, std::span<const Excerpt> all) : palette_(palette) {
    for (const Excerpt& excerpt : all) {
      for (const SnippetLine& line : excerpt.lines) {
        gutter_ = std::max(gutter_, fmt::format_int(line.number).size());
      }
    }
  }

  void write(const Excerpt& excerpt) {
    text += fmt::format("{}: {}\n", palette_.paint(excerpt.style, excerpt.label), excerpt.heading);
    if (const Spot* spot = excerpt.spot) {
      text += fmt::format("{:{}}{} {}{}{}:{}\n", "", gutter_, palette_.paint(style::frame, "-->"),
                          printable(spot->file), spot->file.empty() ? "" : ":", spot->start.line,
                          spot->start.column);
    }
    text += margin("", '|') + '\n';
    for (const SnippetLine& line : excerpt.lines) {
      if (line.number == 0) {
        text += palette_.paint(style::frame, "...") + '\n';
        continue;
      }
      text += fmt::format("{} {}\n", margin(fmt::to_string(line.number), '|'), line.text);
      if (line.underline.empty()) continue;
      text +=
          fmt::format("{} {}\n", margin("", '|'), palette_.paint(excerpt.style, line.underline));
    }
  }

  void write(const Note& note) {
    text += fmt::format("{} {}: {}\n", margin("", '='), palette_.paint(style::bold, label_of(note)),
                        printable(note.message));
  }

  std::string text;

 private:
  [[nodiscard]] std::string margin(std::string_view number, char rule) const {
    return palette_.paint(style::frame, fmt::format("{:>{}} {}", number, gutter_, rule));
  }

  Palette palette_;
  std::size_t gutter_ = 1;
};

}  // namespace

std::string excerpts(const Diagnostic& diagnostic, std::span<const Spot> spots,
                     std::uint32_t fix_line, std::string_view fix_heading, bool color,
                     std::size_t width) {
  const Palette palette{color};
  const auto lines_of = [&](const Spot& spot, char mark) {
    return snippet(spot.text, spot.start.line, spot.span, mark, width);
  };
  std::vector<Excerpt> all;
  all.push_back({style::of(diagnostic.severity),
                 fmt::format("{}[{}]", name_of(diagnostic.severity), printable(diagnostic.code)),
                 palette.paint(style::bold, printable(diagnostic.message)),
                 lines_of(spots.front(), '^'), &spots.front()});
  for (const Spot& spot : spots.subspan(1)) {
    all.push_back({style::note, "note", printable(spot.message), lines_of(spot, '-'), &spot});
  }
  if (const std::optional<Fix>& fix = diagnostic.fix;
      fix && fits(*fix, spots.front().text) && !fix->edits.empty()) {
    all.push_back({style::good, fix->safe ? "fix" : "possible fix", std::string(fix_heading),
                   fixed_snippet(spots.front().text, fix_line, *fix, width)});
  }
  ExcerptWriter writer(palette, all);
  writer.write(all.front());
  for (const Note& note : diagnostic.notes) {
    if (!note.span) writer.write(note);
  }
  for (const Excerpt& excerpt : std::span(all).subspan(1)) writer.write(excerpt);
  return std::move(writer.text);
}

}  // namespace schemacheck::display
