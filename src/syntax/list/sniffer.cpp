#include "syntax/list/sniffer.hpp"

#include <algorithm>
#include <array>

#include "support/ascii.hpp"
#include "syntax/list/reader.hpp"

namespace schemacheck::syntax::list {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_name_part(char c) { return support::is_word_part(c) || c == ':' || c == '.'; }

/// Signatures in other notations have arrows too, but write `x: int` or bare names.
bool is_in_schema_notation(std::string_view entry) {
  const std::string_view rest = entry.substr(entry.find('(') + 1);
  if (mentions(rest, ": ")) return false;
  constexpr auto marks = std::to_array<std::string_view>(
      {"Tensor", "Scalar", "SymInt", "int ", "int[", "float ", "bool ", "str ", "-> ()"});
  if (mentions(entry.substr(0, entry.find('(')), "::")) return true;
  return mentions(rest, "->") &&
         std::any_of(marks.begin(), marks.end(),
                     [&](std::string_view mark) { return mentions(rest, mark); });
}

}  // namespace

bool looks_like_schema(std::string_view entry) {
  if (entry.empty() || !support::is_word_start(entry.front())) return false;
  const auto name_end = std::find_if_not(entry.begin(), entry.end(), is_name_part);
  const auto bracket = std::find_if_not(name_end, entry.end(), support::is_blank);
  return bracket != entry.end() && *bracket == '(' &&
         (mentions(entry, "->") || mentions(entry, "(Tensor "));
}

bool looks_like_prose(std::string_view entry) {
  const auto name_end = std::find_if_not(entry.begin(), entry.end(), is_name_part);
  const bool opens_arguments = name_end != entry.end() && *name_end == '(';
  return !opens_arguments && !mentions(entry, "->") && !mentions(entry, "::") &&
         !mentions(entry, "(Tensor");
}

bool looks_like_list(std::string_view text) {
  constexpr int sample = 64;
  int entries = 0;
  int shaped = 0;
  bool has_schema_style = false;
  Reader reader(text);
  for (std::optional<Span> span; entries < sample && (span = reader.next()); ++entries) {
    const std::string_view entry = span->in(text);
    if (!looks_like_schema(entry)) continue;
    ++shaped;
    has_schema_style |= is_in_schema_notation(entry);
  }
  return has_schema_style && shaped * 2 >= entries;
}

}  // namespace schemacheck::syntax::list
