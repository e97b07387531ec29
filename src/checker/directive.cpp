#include "checker/directive.hpp"

#include <algorithm>

#include "syntax/list/reader.hpp"

namespace schemacheck::checker {

using syntax::list::trimmed;

std::optional<Directive> read_directive(std::string_view file_text, Span comment) {
  constexpr std::string_view marker = "schemacheck:";
  constexpr std::string_view keyword = "ignore";
  const std::string_view text = file_text.substr(0, comment.end);
  const auto find = [&](auto wanted, std::uint32_t from) {
    return static_cast<std::uint32_t>(std::min(text.find(wanted, from), text.size()));
  };
  const auto rest_from = [&](std::size_t from) {
    return trimmed(text, {static_cast<std::uint32_t>(std::min(from, text.size())), comment.end});
  };
  const Span body = rest_from(find(marker, comment.begin) + marker.size());
  if (!body.in(text).starts_with(keyword)) return std::nullopt;

  Directive directive{{body.begin, body.begin + static_cast<std::uint32_t>(keyword.size())}, {}};
  const Span brackets = rest_from(directive.keyword.end);
  const std::uint32_t close = find(']', brackets.begin);
  if (!brackets.in(text).starts_with('[') || close == comment.end) return directive;
  const auto split = [&](std::uint32_t& from, std::uint32_t limit, std::string_view stops) {
    const std::uint32_t start = from;
    from =
        static_cast<std::uint32_t>(std::min<std::size_t>(text.find_first_of(stops, from), limit));
    return trimmed(text, {start, from});
  };
  for (std::uint32_t from = brackets.begin + 1; from < close; ++from) {
    const Span rule = split(from, close, ",(");
    if (text[from] != '(') {
      if (!rule.empty()) directive.names.push_back({rule});
      continue;
    }
    do {
      const Span argument = split(++from, close, ",)");
      if (from == close || argument.empty()) return Directive{directive.keyword, {}};
      directive.names.push_back({rule, argument});
    } while (text[from] != ')');
  }
  return directive;
}

}  // namespace schemacheck::checker
