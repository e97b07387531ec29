#include "display/snippet.hpp"

#include <algorithm>
#include <span>

#include "display/text.hpp"

namespace schemacheck::display {
namespace {

constexpr std::string_view ellipsis = "...";
constexpr std::string_view tab_spaces = "    ";
constexpr std::size_t most_snippet_lines = 5;

/// How many bytes to either side of a mark can fill `width` columns.
std::size_t reach_of(std::size_t width) { return width * 4; }

/// One character as it is shown.
struct Cell {
  std::size_t offset = 0;
  std::string text;
  std::size_t width = 0;
};

std::vector<Cell> cells_of(std::string_view text, std::size_t begin, std::size_t end) {
  std::vector<Cell> cells;
  for (std::size_t offset = begin; offset < end;) {
    const support::CodePoint character = support::decode_utf8(text.substr(offset));
    std::string shown = character.value == '\t' ? std::string(tab_spaces) : escape_at(text, offset);
    std::size_t width = shown.size();
    if (shown.empty()) {
      shown = text.substr(offset, character.length);
      width = width_of(character.value);
    }
    cells.push_back({offset, std::move(shown), width});
    offset += character.length;
  }
  return cells;
}

/// The part of a line that lies within reach of an offset.
struct NearText {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_cut_before = false;
  bool is_cut_after = false;
};

NearText text_near(std::string_view text, std::size_t focus, std::size_t reach) {
  const std::size_t earliest = focus - std::min(focus, reach);
  const std::size_t break_before = text.substr(earliest, focus - earliest).rfind('\n');
  const std::string_view ahead = text.substr(focus, reach);
  NearText near{earliest + (break_before + 1), focus + std::min(ahead.find('\n'), ahead.size())};
  near.is_cut_before = break_before == std::string_view::npos && earliest > 0;
  near.is_cut_after = near.end < text.size() && text[near.end] != '\n';
  while (near.end > focus && text[near.end - 1] == '\r') --near.end;
  return near;
}

/// The cells that fit: a third of the width before the focus, or more if the line soon ends.
std::span<const Cell> window_of(std::span<const Cell> cells, std::size_t focus, std::size_t width) {
  auto first = std::partition_point(cells.begin(), cells.end(),
                                    [&](const Cell& cell) { return cell.offset < focus; });
  auto last = first;
  std::size_t used = 0;
  const auto grow_back = [&](std::size_t limit) {
    while (first != cells.begin() && used + first[-1].width <= limit) used += (--first)->width;
  };
  grow_back(width / 3);
  while (last != cells.end() && used + last->width <= width) used += (last++)->width;
  grow_back(width);
  return {first, last};
}

SnippetLine snippet_line(std::string_view text, std::size_t focus, std::span<const Span> marks,
                         char mark_character, std::size_t width) {
  const NearText near = text_near(text, focus, reach_of(width));
  const std::vector<Cell> cells = cells_of(text, near.begin, near.end);
  const std::span<const Cell> window = window_of(cells, focus, width);
  const auto is_marked = [&](std::size_t offset) {
    return std::any_of(marks.begin(), marks.end(), [&](Span mark) {
      return offset == mark.begin || (offset > mark.begin && offset < mark.end);
    });
  };

  SnippetLine line;
  if (near.is_cut_before || window.data() != cells.data()) {
    line.text = ellipsis;
    line.underline.assign(ellipsis.size(), ' ');
  }
  for (const Cell& cell : window) {
    line.text += cell.text;
    line.underline.append(cell.width,
                          cell.offset >= focus && is_marked(cell.offset) ? mark_character : ' ');
  }
  if (near.is_cut_after || window.data() + window.size() != cells.data() + cells.size()) {
    line.text += ellipsis;
  }
  // A mark past the last character, or on one with no width, still needs a column.
  const bool has_mark = line.underline.find(mark_character) != std::string::npos;
  if (!has_mark && is_marked(focus)) {
    line.underline.resize(line.text.starts_with(ellipsis) ? ellipsis.size() : 0);
    for (const Cell& cell : window) {
      line.underline.append(cell.offset < focus ? cell.width : 0, ' ');
    }
    line.underline += mark_character;
  }
  line.underline.erase(line.underline.find_last_not_of(' ') + 1);
  return line;
}

/// Where to look on each line from `extent.begin` to `extent.end`: its first marked character.
/// Lines with none give npos.
std::vector<std::size_t> focus_of_lines(std::string_view text, Span extent,
                                        std::span<const Span> marks) {
  const std::string_view within = text.substr(0, extent.end);
  std::vector<std::size_t> foci;
  auto mark = marks.begin();
  for (std::size_t start = extent.begin;;) {
    const std::size_t end = std::min(within.find('\n', start), within.size());
    while (mark != marks.end() && mark->begin < start && mark->end <= start) ++mark;
    const std::size_t first_word = std::min(within.find_first_not_of(" \t", start), end);
    if (mark == marks.end() || mark->begin > end) {
      foci.push_back(foci.empty() ? start : std::string_view::npos);
    } else {
      foci.push_back(mark->begin >= start ? mark->begin : first_word);
    }
    if (end == within.size()) return foci;
    start = end + 1;
  }
}

std::vector<SnippetLine> snippet_of(std::string_view text, std::uint32_t number, Span extent,
                                    std::span<const Span> marks, char mark_character,
                                    std::size_t width) {
  const auto size = static_cast<std::uint32_t>(text.size());
  const std::vector<std::size_t> foci =
      focus_of_lines(text, {std::min(extent.begin, size), std::min(extent.end, size)}, marks);
  std::vector<SnippetLine> lines;
  for (std::size_t i = 0; i < foci.size(); ++i) {
    const bool has_room = lines.size() + 1 < most_snippet_lines || i + 1 == foci.size();
    if (foci[i] == std::string_view::npos || !has_room) continue;
    const auto line_number = static_cast<std::uint32_t>(number + i);
    if (!lines.empty() && lines.back().number + 1 != line_number) lines.emplace_back();
    lines.push_back(snippet_line(text, foci[i], marks, mark_character, width));
    lines.back().number = line_number;
  }
  return lines;
}

}  // namespace

std::vector<SnippetLine> snippet(std::string_view text, std::uint32_t number, Span mark,
                                 char mark_character, std::size_t width) {
  return snippet_of(text, number, mark, {&mark, 1}, mark_character, width);
}

bool fits(const Fix& fix, std::string_view text) {
  std::uint32_t reached = 0;
  for (const Edit& edit : fix.edits) {
    if (edit.span.begin < reached || edit.span.end < edit.span.begin) return false;
    reached = edit.span.end;
  }
  return reached <= text.size();
}

std::vector<SnippetLine> fixed_snippet(std::string_view text, std::uint32_t number, const Fix& fix,
                                       std::size_t width) {
  const std::size_t margin = reach_of(width) + 1;
  const std::size_t first = fix.edits.front().span.begin;
  std::size_t copied = first - std::min(first, margin);
  std::string fixed;
  const auto here = [&] { return static_cast<std::uint32_t>(fixed.size()); };
  const auto start = static_cast<std::uint32_t>(first - copied);
  std::vector<Span> marks;
  for (const Edit& edit : fix.edits) {
    fixed += text.substr(copied, edit.span.begin - copied);
    const std::uint32_t begin = here();
    fixed += edit.text;
    if (!edit.text.empty()) marks.push_back({begin, here()});
    copied = edit.span.end;
  }
  const Span extent{start, here()};
  fixed += text.substr(copied, margin);
  return snippet_of(fixed, number, extent, marks, '~', width);
}

}  // namespace schemacheck::display
