#include "tests/oracle/agreement.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>

#include "grammar/codes.hpp"
#include "support/ascii.hpp"
#include "tests/oracle/description.hpp"

namespace schemacheck::oracle {
namespace {

std::string describe(Range<AliasSet> sets) {
  std::vector<std::string_view> names;
  for (const AliasSet set : sets) names.push_back(set.name());
  std::ranges::sort(names);
  std::string text;
  for (const std::string_view name : names) (text += name) += '|';
  return text;
}

std::string describe(Alias alias) {
  return fmt::format("({}{}>{}{})", describe(alias.before()), alias.is_write() ? "!" : "",
                     describe(alias.after()), alias.element() ? describe(*alias.element()) : "");
}

std::string describe(Value value) {
  const auto bits = std::bit_cast<std::uint64_t>(value.number());
  switch (value.kind()) {
    case ValueKind::None: return "none";
    case ValueKind::Bool: return fmt::format("bool:{}", value.integer());
    case ValueKind::Int: return fmt::format("int:{}", value.integer());
    case ValueKind::Float: return fmt::format("float:{}", bits);
    case ValueKind::Complex: return fmt::format("complex:{}", bits);
    case ValueKind::String: return fmt::format("string:{}", value.string());
    case ValueKind::Device: return fmt::format("device:{}:{}", value.string(), value.integer());
    case ValueKind::List: break;
  }
  std::string text = "[";
  for (const Value element : value.elements()) (text += describe(element)) += ',';
  return text + ']';
}

std::string describe(Range<Argument> arguments, bool is_open) {
  std::string text;
  for (const Argument argument : arguments) {
    text += fmt::format("\n  {}: {}", argument.name(), torch_string(argument.type()));
    if (argument.type().fake_kind() == TypeKind::Int) text += " as-int";
    if (argument.list_size()) text += fmt::format(" size={}", *argument.list_size());
    if (argument.is_kwarg_only()) text += " keyword";
    if (argument.is_out()) text += " out";
    if (argument.alias()) text += ' ' + describe(*argument.alias());
    if (argument.default_value()) text += " = " + describe(*argument.default_value());
  }
  return text + (is_open ? "\n  ...\n" : "\n");
}

std::string describe(const Schema& schema) {
  return fmt::format("{}.{}{}{}", schema.name(), schema.overload(),
                     describe(schema.arguments(), schema.is_vararg()),
                     describe(schema.returns(), schema.is_varret()));
}

/// Sorts the names of each `a|b`, which PyTorch prints in hash order.
std::string with_sorted_sets(std::string text) {
  const auto is_set_part = [](char c) { return support::is_word_part(c) || c == '*' || c == '|'; };
  for (auto bar = std::ranges::find(text, '|'); bar != text.end();) {
    const auto begin = std::find_if_not(std::make_reverse_iterator(bar), text.rend(), is_set_part);
    const auto end = std::find_if_not(bar, text.end(), is_set_part);
    std::sort(begin.base(), end);  // the structure has the names; here the letters suffice
    bar = std::find(end, text.end(), '|');
  }
  return text;
}

bool is_limit(const Diagnostic& error) {
  namespace codes = grammar::codes;
  return error.code == codes::schema_too_long || error.code == codes::nesting_too_deep ||
         error.code == codes::repeat_too_large || error.code == codes::union_too_large;
}

/// libtorch repeats a default N times before it finds that it does not suit `T[N]`.
bool may_repeat_hugely(const std::string& text) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t end = 0, at = 0; (at = text.find_first_of(digits, end)) != std::string::npos;) {
    end = text.find_first_not_of(digits, at);
    const std::size_t open = text.rfind('[', at);
    if (end - at < 6 || open == std::string::npos || text.find(']', open) < at) continue;
    const bool is_size = open == 0 || text[open - 1] != '=';
    if (is_size && text.find('=', at) != std::string::npos) return true;
  }
  return false;
}

bool mentions_class(Type type) {
  return type.kind() == TypeKind::Class || std::ranges::any_of(type.elements(), mentions_class);
}

bool mentions_class(const Schema& schema) {
  // A class can also be merged into a union's `AnyClassType`, leaving only its spelling.
  const auto has_class = [](Argument argument) {
    return mentions_class(argument.type()) ||
           argument.type().spelling().find("__torch__") != std::string_view::npos;
  };
  return std::ranges::any_of(schema.arguments(), has_class) ||
         std::ranges::any_of(schema.returns(), has_class);
}

bool has_non_ascii_string(const Schema& schema) {
  return std::ranges::any_of(schema.arguments(), [](Argument argument) {
    const std::optional<Value> value = argument.default_value();
    return value && !std::ranges::all_of(value->string(), support::is_ascii);
  });
}

}  // namespace

Agreement compare_with_torch(const std::string& text, Dialect dialect) {
  using enum Agreement::Kind;
  const ParseResult ours = parse(text, {.dialect = dialect});
  // Asking libtorch is not safe here: past a limit it may exhaust the stack or the memory.
  if (std::ranges::any_of(ours.diagnostics(), is_limit) || (!ours && may_repeat_hugely(text))) {
    return {Intended, "a limit"};
  }

  const Description theirs = describe_with_torch(text, dialect == Dialect::Script);
  if (theirs.structure.empty()) {
    if (!ours) return {BothRefuse};
    if (mentions_class(*ours)) return {Intended, "a custom class that is not registered"};
    return {Disagree, "only libtorch refuses it"};
  }
  if (!ours) return {Disagree, "only schemacheck refuses it: " + ours.diagnostics()[0].message};
  if (describe(*ours) != theirs.structure) {
    return {Disagree, fmt::format("ours: {}libtorch: {}", describe(*ours), theirs.structure)};
  }
  if (!converts_exactly(*ours)) return {Disagree, "`to_torch` gives another schema"};
  const std::string printed = torch_string(*ours);
  if (with_sorted_sets(printed) == with_sorted_sets(theirs.printed)) return {BothAccept};
  if (has_non_ascii_string(*ours)) return {Intended, "a string that libtorch prints garbled"};
  return {Disagree, fmt::format("we print {}\nlibtorch prints {}", printed, theirs.printed)};
}

}  // namespace schemacheck::oracle
