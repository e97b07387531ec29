#include "syntax/list/reader.hpp"

#include <algorithm>

#include "support/ascii.hpp"

namespace schemacheck::syntax::list {
namespace {

std::uint32_t end_of_line(std::string_view text, std::size_t offset) {
  return static_cast<std::uint32_t>(std::min(text.find('\n', offset), text.size()));
}

/// Whether a line with this first byte starts a schema, whatever comes before it.
bool always_starts_schema(char first) {
  return !support::is_blank(first) && first != '\n' && first != '#' && first != ')';
}

/// Right after the string that opens at `start`. An unclosed one ends with its line.
std::size_t end_of_string(std::string_view line, std::size_t start) {
  const bool is_triple = line.substr(start, 3) == (line[start] == '"' ? R"(""")" : "'''");
  const std::string_view quote = line.substr(start, is_triple ? 3 : 1);
  for (std::size_t i = start + quote.size(); i < line.size(); i += line[i] == '\\' ? 2 : 1) {
    if (line.substr(i).starts_with(quote)) return i + quote.size();
  }
  return line.size();
}

struct LineShape {
  std::size_t code_size = 0;   // up to a comment
  std::ptrdiff_t opened = 0;   // less the brackets closed
  bool has_own_arrow = false;  // a `->` outside the brackets that the line itself opens
};

LineShape shape_of(std::string_view line) {
  LineShape shape;
  std::size_t i = 0;
  while (i < line.size() && line[i] != '#') {
    const char c = line[i];
    if (c == '(' || c == '[' || c == '{') ++shape.opened;
    if (c == ')' || c == ']' || c == '}') --shape.opened;
    if (c == '>' && i > 0 && line[i - 1] == '-' && shape.opened == 0) shape.has_own_arrow = true;
    i = c == '"' || c == '\'' ? end_of_string(line, i) : i + 1;
  }
  shape.code_size = i;
  return shape;
}

}  // namespace

Span line_around(std::string_view text, std::uint32_t offset) {
  // npos + 1 is 0, the start of the first line.
  const std::size_t begin = text.substr(0, offset).rfind('\n') + 1;
  return {static_cast<std::uint32_t>(begin), end_of_line(text, offset)};
}

Span trimmed(std::string_view text, Span span) {
  while (!span.empty() && support::is_blank(text[span.begin])) ++span.begin;
  while (!span.empty() && support::is_blank(text[span.end - 1])) --span.end;
  return span;
}

Reader::Reader(std::string_view text, Span part)
    : text_(text.substr(0, part.end)), position_(part.begin) {}

std::optional<Span> Reader::next() {
  const std::optional<Line> first = peek_code_line();
  inner_comments_.clear();
  if (!first) return std::nullopt;
  const bool stands_alone = first->next >= text_.size() || always_starts_schema(text_[first->next]);
  if (stands_alone && first->content.in(text_).find('#') == std::string_view::npos) {
    position_ = first->next;
    return first->content;
  }

  std::ptrdiff_t depth = 0;
  Span schema = take_code(*first, depth);
  while (depth > 0) {
    const std::optional<Line> line = peek_code_line();
    if (!line || !continues(*line, *first)) break;
    schema.end = take_code(*line, depth).end;
  }
  if (schema.end > first->next) wrapped_.push_back(schema);
  std::erase_if(inner_comments_, [&](Span comment) { return comment.begin >= schema.end; });
  return schema;
}

Reader::Line Reader::line_at(std::uint32_t offset) const {
  const std::uint32_t end = end_of_line(text_, offset);
  const Span content = trimmed(text_, {offset, end});
  return {content.begin - offset, content, end + 1};
}

/// Passes over blank lines and comments.
std::optional<Reader::Line> Reader::peek_code_line() {
  while (position_ < text_.size()) {
    const Line line = line_at(position_);
    if (!line.content.empty()) {
      if (text_[line.content.begin] != '#') return line;
      take_comment(line.content);
    }
    position_ = line.next;
  }
  return std::nullopt;
}

bool Reader::continues(const Line& line, const Line& first) const {
  if (text_[line.content.begin] == ')') return true;
  if (line.indent == 0 || line.indent > first.indent) return line.indent > 0;
  // In a list that is indented as a whole, a complete schema is not part of the one above.
  const LineShape shape = shape_of(line.content.in(text_));
  return !shape.has_own_arrow || shape.opened < 0;
}

Span Reader::take_code(const Line& line, std::ptrdiff_t& depth) {
  const LineShape shape = shape_of(line.content.in(text_));
  const std::uint32_t code_end = line.content.begin + static_cast<std::uint32_t>(shape.code_size);
  if (code_end < line.content.end) take_comment({code_end, line.content.end});
  depth += shape.opened;
  position_ = line.next;
  return trimmed(text_, {line.content.begin, code_end});
}

void Reader::take_comment(Span comment) {
  inner_comments_.push_back(comment);
  if (comment.in(text_).find("schemacheck:") != std::string_view::npos) {
    directives_.push_back(comment);
  }
}

std::vector<Span> split(std::string_view text, std::uint32_t size) {
  std::vector<Span> parts;
  for (std::size_t begin = 0; begin < text.size(); begin = parts.back().end) {
    std::size_t end = begin + size;
    do {
      end = std::size_t{end_of_line(text, end)} + 1;
    } while (end < text.size() && !always_starts_schema(text[end]));
    parts.push_back({static_cast<std::uint32_t>(begin),
                     static_cast<std::uint32_t>(std::min(end, text.size()))});
  }
  return parts;
}

}  // namespace schemacheck::syntax::list
