#include "report/markdown.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "report/text.hpp"

namespace schemacheck::report {
namespace {

/// Escapes whatever Markdown or HTML could read as markup.
std::string as_prose(std::string_view text) {
  constexpr std::string_view markup = "\\`*_[]<>&|~$#@!";
  std::string escaped;
  for (const char c : printable(text)) {
    if (markup.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

std::string as_code(std::string_view text) {
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return fmt::format("{0}{1}{2}{1}{0}", fence, longest > 0 ? " " : "", printable(text));
}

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

std::string located(Places& places, const support::Finding& finding) {
  const Place place = places.locate(finding.file, finding.diagnostic.span);
  return as_code(fmt::format("{}:{}", place.path, place.begin.line));
}

void write_markdown_list(Output& output, Places& places, const FindingList& findings,
                         std::span<const std::string> failures) {
  for (const std::string& failure : failures) output.print("- error: {}\n", as_message(failure));
  for (const support::Finding* finding : worst_first(findings)) {
    const Diagnostic& diagnostic = finding->diagnostic;
    output.print("- {} {}: {} ({})\n", name_of(diagnostic.severity), as_code(diagnostic.code),
                 as_message(diagnostic.message), located(places, *finding));
  }
}

}  // namespace schemacheck::report
