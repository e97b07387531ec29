#include "sources/python/triggers.hpp"

#include <algorithm>
#include <set>

#include "sources/python/code.hpp"
#include "sources/python/shapes.hpp"
#include "support/search.hpp"

namespace schemacheck::sources::python {
namespace {

/// Whether the text before a `(` ends in a name that registers.
bool ends_in_registering_name(std::string_view before) {
  while (before.ends_with(' ')) before.remove_suffix(1);
  if (before.empty()) return false;
  switch (before.back()) {
    case 'e': return before.ends_with("define");
    case 'y': return before.ends_with("Library") || before.ends_with("_scoped_library");
    case 'p': return before.ends_with("custom_op") || before.ends_with("triton_op");
    case 'l':
      return before.ends_with(".impl") || before.ends_with("@impl") ||
             before.ends_with("register_kernel");
    default: return false;
  }
}

/// Whether a decorator at the start of `text` takes what may be a schema as its first argument.
bool starts_schema_decorator(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && (is_name_part(text[at]) || text[at] == '.')) ++at;
  if (!text.substr(at).starts_with('(') || !sounds_like_definer(text.substr(0, at))) return false;
  const std::size_t quote = text.find_first_not_of(" \t\r\nfr", at + 1);
  if (quote == std::string_view::npos) return false;
  const std::size_t content = text.find_first_not_of("\"'", quote);
  return text[quote] == '#' || (content > quote && content != std::string_view::npos &&
                                starts_like_schema(text.substr(content)));
}

template <typename Test>
bool any_position_of(std::string_view text, char c, const Test& test) {
  for (std::size_t at = text.find(c); at != std::string_view::npos; at = text.find(c, at + 1)) {
    if (test(at)) return true;
  }
  return false;
}

}  // namespace

bool mentions(std::string_view text, std::string_view word) {
  return support::search(text, word) != std::string_view::npos;
}

bool may_register(std::string_view text, const ReaderOptions& options) {
  const auto& wrappers = options.python_wrappers;
  return any_position_of(
             text, '(',
             [&](std::size_t at) { return ends_in_registering_name(text.substr(0, at)); }) ||
         any_position_of(
             text, '@', [&](std::size_t at) { return starts_schema_decorator(text.substr(at)); }) ||
         mentions(text, "from torch.library") || mentions(text, "mutates_args") ||
         std::any_of(wrappers.begin(), wrappers.end(),
                     [&](const std::string& name) { return mentions(text, last_name(name)); });
}

std::vector<std::string> mentioned_operators(std::string_view text) {
  constexpr std::string_view marker = ".ops.";
  const auto name_end = [&](std::size_t at) {
    while (at < text.size() && is_name_part(text[at])) ++at;
    return at;
  };
  std::set<std::string_view> found;
  for (std::size_t at = 0; (at = support::search(text, marker, at)) != std::string_view::npos;) {
    at += marker.size();
    std::size_t end = name_end(at);
    if (text.substr(end).starts_with('.')) end = name_end(end + 1);
    const std::string_view name = text.substr(at, end - at);
    if (!name.starts_with("aten.")) found.insert(name);
  }
  return {found.begin(), found.end()};
}

}  // namespace schemacheck::sources::python
