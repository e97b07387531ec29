#include "grammar/advice/line_breaks.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "grammar/advice/draft.hpp"
#include "grammar/codes.hpp"
#include "grammar/tokens.hpp"
#include "support/quote.hpp"

namespace schemacheck::grammar::advice {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// In the gap between two tokens, the next backslash that continues a line, or the next line break
/// that none continues.
std::size_t find_in_gap(std::string_view gap, char wanted, std::size_t from = 0) {
  for (std::size_t at = from; at < gap.size(); at += gap[at] == '\\' ? 2 : 1) {
    if (gap[at] == '#') at = gap.find('\n', at);
    if (at == none || gap[at] == wanted) return at;
  }
  return none;
}

std::size_t column_of(std::string_view text, std::size_t offset) {
  return offset - (text.substr(0, offset).rfind('\n') + 1);
}

Diagnostic at_gap(Draft draft, std::string_view text, Span gap, std::string_view help,
                  std::string_view replacement) {
  return draft.repair(gap.in(text).find('#') == none, std::string(help), gap,
                      std::string(replacement));
}

/// PyTorch takes a backslash before or after the schema for the start of another statement. That
/// must be indented as the first is, and must not come to the end of a line.
void check_outer_gap(std::string_view text, Span gap, std::size_t from, std::size_t indent,
                     std::vector<Diagnostic>& errors) {
  const std::size_t found = find_in_gap(gap.in(text), '\\', from);
  if (found == none) return;
  const std::uint32_t offset = gap.begin + static_cast<std::uint32_t>(found);
  if (column_of(text, offset) == indent && find_in_gap(gap.in(text), '\n', found) == none) return;
  errors.push_back(at_gap(
      error(codes::syntax_error, {offset, offset + 1}, "this backslash has no line to continue"),
      text, gap, "remove it", ""));
}

}  // namespace

std::vector<Diagnostic> find_stray_line_breaks(std::string_view text) {
  std::vector<Diagnostic> errors;
  Token token = next_token(text, 0);
  const Span start{0, token.span.begin};
  const std::size_t indent =
      column_of(text, std::min<std::size_t>(find_in_gap(start.in(text), '\\'), start.end));
  check_outer_gap(text, start, 0, indent, errors);
  for (std::size_t depth = 0; !token.is(TokenKind::End);) {
    const Token previous = std::exchange(token, next_token(text, token.span.end));
    if (previous.is_any("([")) ++depth;
    if (previous.is_any(")]")) --depth;
    const auto size = static_cast<std::uint32_t>(text.size());
    const Span gap{previous.span.end, token.is(TokenKind::End) ? size : token.span.begin};
    const std::size_t line_break = depth == 0 ? find_in_gap(gap.in(text), '\n') : none;
    if (line_break == none) continue;
    const std::uint32_t offset = gap.begin + static_cast<std::uint32_t>(line_break);
    if (token.is(TokenKind::End)) {
      check_outer_gap(text, gap, line_break, indent, errors);
    } else {
      errors.push_back(at_gap(
          error(codes::syntax_error, {offset, offset + 1},
                "expected {}, found a line break outside all brackets", support::quote(token.text)),
          text, gap, "join the lines", " "));
    }
  }
  return errors;
}

}  // namespace schemacheck::grammar::advice
