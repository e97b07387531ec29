#include <cstdint>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/native/native.hpp"
#include "support/ascii.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules::native {
namespace {

// torchgen takes blanks after a default for a part of it, and one after a bare return type for an
// empty name.
std::uint32_t end_for_torchgen(const Context& context, Argument slot, bool may_take_blank) {
  const std::string_view text = context.schema.text();
  std::uint32_t end = slot.span().end;
  if (slot.default_value()) {
    while (end < text.size() && support::is_blank(text[end])) ++end;
  } else if (may_take_blank && slot.name().empty() && text.substr(end).starts_with(' ')) {
    ++end;
  }
  return end;
}

void check_default_text(Context& context, Span span) {
  const std::string_view text = context.text(span);
  if (!contains(text, ", ") && !contains(text, "=") && !contains(text, "\n")) return;
  if (!text.starts_with('[')) {  // One value may stand for a whole list.
    context
        .report("native-default", span,
                fmt::format("torchgen cannot read the default {}", support::quote(text)))
        .note("it splits the text at each `, `, `=` and line break, even inside a string")
        .help("in a string, write `\\054` for the comma or `\\075` for `=`");
    return;
  }
  std::string tight(text);
  std::erase_if(tight, [](char c) { return support::is_blank(c) || c == '\n' || c == '\\'; });
  Report report = context.report("native-spelling", span,
                                 "torchgen takes no blank after a comma in a list default");
  if (!contains(text, "#"))
    report.help(fmt::format("write {}", support::quote(tight))).fix(span, tight);
}

void check_slot_layout(Context& context, Argument slot) {
  if (slot.name().empty()) return;
  expect_spelling(context, {written_type_span(context, slot).end, slot.name_span().begin}, " ");
  const std::optional<Value> value = slot.default_value();
  if (!value) return;
  Span equals{slot.name_span().end, value->span().begin};
  // Blanks after the `=` pass as a part of the default.
  if (context.text(equals).starts_with('=') && !contains(context.text(equals), "\n")) {
    equals.end = equals.begin + 1;
  }
  expect_spelling(context, equals, "=");
  check_default_text(context, value->span());
}

void expect_closing(Context& context, Span rest, std::string_view wanted, bool has_ellipsis) {
  if (!has_ellipsis) {
    expect_spelling(context, rest, wanted);
    return;
  }
  const std::string_view text = context.text(rest);
  context.report("native-type", span_of(context, text.substr(text.rfind("..."), 3)),
                 "torchgen has no `...`");
}

void check_argument_list(Context& context) {
  const Span list = context.schema.arguments_span();
  std::uint32_t end = list.begin + 1;
  std::optional<Argument> previous;
  for (const Argument argument : context.arguments) {
    const bool starts_keywords =
        argument.is_kwarg_only() && !(previous && previous->is_kwarg_only());
    std::string_view separator = starts_keywords ? ", *, " : ", ";
    if (!previous) separator.remove_prefix(2);
    expect_spelling(context, {end, argument.span().begin}, separator);
    check_slot_layout(context, argument);
    end = end_for_torchgen(context, argument, false);
    previous = argument;
  }
  expect_closing(context, {end, list.end - 1}, "", context.schema.is_vararg());
}

void check_return_list(Context& context) {
  const Span list = context.schema.returns_span();
  const Range<Argument> returns = context.returns;
  const bool has_ellipsis = context.schema.is_varret();
  if (returns.empty() || has_ellipsis) return expect_closing(context, list, "()", has_ellipsis);
  if (returns.size() == 1) {
    const Argument only = returns.front();
    // A tuple needs its outer parentheses, and is refused as a type.
    if (only.span() != list && !context.text(only.span()).starts_with('(')) {
      Report report = context.report("native-spelling", list,
                                     "torchgen takes no parentheses around a single return");
      report.help("remove them");
      // A line can break only inside brackets.
      const std::string_view bare = context.text(only.span());
      if (!contains(bare, "\n")) report.fix(list, std::string(bare));
    } else {
      check_slot_layout(context, only);
    }
    return;
  }
  std::uint32_t end = list.begin + 1;
  std::string_view separator;
  for (const Argument returned : returns) {
    expect_spelling(context, {end, returned.span().begin}, separator);
    check_slot_layout(context, returned);
    end = end_for_torchgen(context, returned, true);
    separator = ", ";
  }
  expect_spelling(context, {end, list.end - 1}, "");
}

std::string describe(std::string_view text) {
  if (text.find_first_not_of(' ') != std::string_view::npos) return support::quote(text);
  return text.size() == 1 ? "one space" : fmt::format("{} spaces", text.size());
}

std::string spelling_message(std::string_view written, std::string_view wanted) {
  if (wanted.empty()) return fmt::format("torchgen needs nothing here, not {}", describe(written));
  if (written.empty()) return fmt::format("torchgen needs {} here", describe(wanted));
  return fmt::format("torchgen needs {}, not {}", describe(wanted), describe(written));
}

}  // namespace

bool expect_spelling(Context& context, Span span, std::string_view wanted) {
  const std::string_view written = context.text(span);
  if (written == wanted) return true;
  const std::string message = spelling_message(written, wanted);

  std::string_view extra = written;
  while (!extra.empty() && wanted.starts_with(extra.front())) {
    extra.remove_prefix(1);
    wanted.remove_prefix(1);
  }
  while (!extra.empty() && wanted.ends_with(extra.back())) {
    extra.remove_suffix(1);
    wanted.remove_suffix(1);
  }
  const Span edited = span_of(context, extra);
  // What is missing is shown at the character that stands in its place.
  const Span shown = edited.empty() ? Span{edited.begin, edited.begin + 1} : edited;
  Report report = context.report("native-spelling", shown, message);
  if (!contains(written, "#")) report.fix(edited, std::string(wanted));
  return false;
}

void check_layout(Context& context) {
  check_argument_list(context);
  expect_spelling(
      context, {context.schema.arguments_span().end, context.schema.returns_span().begin}, " -> ");
  check_return_list(context);
}

}  // namespace schemacheck::detail::rules::native
