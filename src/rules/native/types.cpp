#include <algorithm>
#include <cstddef>
#include <string>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/native/native.hpp"
#include "rules/types.hpp"
#include "schema/releases.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules::native {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// Calls `visit(position)` for each character that is neither a blank nor in a comment.
template <typename Visit>
void for_each_token_character(std::string_view text, const Visit& visit) {
  bool in_comment = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    in_comment = c == '#' || (in_comment && c != '\n');
    if (!in_comment && !support::is_blank(c) && c != '\n' && c != '\\') visit(i);
  }
}

// The parser has already refused `Dimname` and `SymBool` in the releases without them.
bool is_known_type(std::string_view name, TorchRange torch) {
  if (name == "ConstQuantizerPtr") return schema::covers(schema::until({2, 5}), torch);
  return name.starts_with("__torch__.") ||
         is_one_of(name, {"Tensor",       "int",       "bool",        "float",   "Scalar",
                          "SymInt",       "str",       "ScalarType",  "Layout",  "Device",
                          "MemoryFormat", "Generator", "DeviceIndex", "Dimname", "DimVector",
                          "GraphModule",  "QScheme",   "Storage",     "Stream",  "SymBool"});
}

// The number of names in `a|b`; 0 unless each is one lower-case letter.
std::size_t count_letter_sets(std::string_view sets) {
  for (std::size_t i = 0; i < sets.size(); ++i) {
    if (i % 2 == 0 ? !support::is_lower(sets[i]) : sets[i] != '|') return 0;
  }
  return (sets.size() + 1) / 2;
}

// This function and the next return what torchgen needs instead, or nothing if it accepts the text.
std::string_view fault_in_sets(std::string_view annotation) {
  constexpr std::string_view arrow = " -> ";
  const std::size_t arrow_at = annotation.find(arrow);
  std::string_view before = annotation.substr(0, arrow_at);
  const bool is_write = before.ends_with('!');
  if (is_write) before.remove_suffix(1);
  const std::string_view after =
      arrow_at == nowhere ? "*" : annotation.substr(arrow_at + arrow.size());

  const std::size_t sets_before = count_letter_sets(before);
  const std::size_t sets_after = after == "*" ? 1 : count_letter_sets(after);
  if (sets_before == 0 || sets_after == 0) {
    return contains(before, "*") || (sets_after == 0 && contains(after, "*"))
               ? "`*` to stand alone, after the arrow"
               : "each alias set to be one lower-case letter";
  }
  if (sets_before > 2) return "at most two alias sets before the arrow";
  if (sets_before == 2 && is_write) return "a written tensor to be in one alias set";
  if (sets_before == 2 && sets_after > 1) return "a single alias set on one side of the arrow";
  return {};
}

std::string_view fault_in_annotation(std::string_view type) {
  constexpr std::string_view opening = "Tensor(";
  if (type.find_first_of("(!") == nowhere) return {};
  if (type.starts_with("Tensor!")) return "a named alias set, as in `Tensor(a!)`";
  const std::size_t closing = type.find(')');
  if (!type.starts_with(opening) || !is_one_of(type.substr(closing + 1), {"", "?", "[]"})) {
    return "an annotated type to be `Tensor(a)`, `Tensor(a)?` or `Tensor(a)[]`";
  }
  return fault_in_sets(type.substr(opening.size(), closing - opening.size()));
}

bool check_list_size(Context& context, Argument slot) {
  if (!slot.list_size()) return true;
  const std::string_view size = context.text(slot.list_size_span());
  if (!size.starts_with('0') && std::all_of(size.begin(), size.end(), support::is_digit))
    return true;
  context.report(
      "native-type", slot.list_size_span(),
      fmt::format("torchgen needs a list size in decimal, from 1, not {}", support::quote(size)));
  return false;
}

bool check_annotation(Context& context, Argument slot, std::string_view type) {
  std::string_view need = fault_in_annotation(type);
  const bool is_named =
      !slot.name().empty() || (context.returns.size() > 1 &&
                               context.schema.text().substr(slot.span().end).starts_with(' '));
  if (need.empty() && !is_named && contains(type, "->")) {
    need = "a name for a return whose annotation has an arrow";
  }
  if (need.empty()) return true;
  context.report("native-annotation", alias_or_type_span(slot),
                 fmt::format("torchgen needs {}", need));
  return false;
}

}  // namespace

Span written_type_span(const Context& context, Argument slot) {
  const Span rough{slot.span().begin,
                   slot.name().empty() ? slot.span().end : slot.name_span().begin};
  Span span = rough;
  for_each_token_character(context.text(rough), [&](std::size_t at) {
    span.end = rough.begin + static_cast<std::uint32_t>(at) + 1;
  });
  return span;
}

bool check_type(Context& context, Argument slot) {
  const Span span = written_type_span(context, slot);
  const std::string_view written = context.text(span);
  fmt::memory_buffer buffer;
  for_each_token_character(written, [&](std::size_t at) {
    if (written[at] == '-') buffer.push_back(' ');
    buffer.push_back(written[at]);
    if (written[at] == '>') buffer.push_back(' ');
  });
  const std::string_view type(buffer.data(), buffer.size());

  if (!is_known_type(type.substr(0, type.find_first_of("[?(!")), context.options.torch)) {
    context.report("native-type", span,
                   fmt::format("torchgen has no type {}", support::quote(written)));
    return false;
  }
  return check_list_size(context, slot) && check_annotation(context, slot, type) &&
         expect_spelling(context, span, type);
}

}  // namespace schemacheck::detail::rules::native
