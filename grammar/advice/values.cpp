// Advice on defaults that cannot be read. defaults.cpp covers those that do not suit their type.

#include <algorithm>
#include <array>
#include <charconv>

#include "grammar/advice/advice.hpp"
#include "grammar/advice/foreign_types.hpp"
#include "grammar/constants.hpp"
#include "grammar/literals.hpp"
#include "grammar/scan.hpp"
#include "support/suggest.hpp"

namespace schemacheck::grammar::advice {
namespace {

struct ForeignValue {
  std::string_view foreign;
  std::string_view schema;
  std::optional<TypeKind> only_for{};
};

constexpr TypeKind for_dtype = TypeKind::ScalarType;
constexpr TypeKind for_format = TypeKind::MemoryFormat;

// Compared without case, underscores and the `k` of C++ constants. PyTorch has no name for most
// members of its enums, so those become their numbers.
// clang-format off
constexpr auto foreign_values = std::to_array<ForeignValue>({
    {"true", "True"}, {"false", "False"}, {"none", "None"}, {"null", "None"}, {"nullptr", "None"},
    {"nullopt", "None"}, {"nil", "None"}, {"mean", "Mean", TypeKind::Int}, {"sum", "2", TypeKind::Int},
    {"strided", "strided", TypeKind::Layout}, {"sparsecoo", "1", TypeKind::Layout},
    {"sparse", "1", TypeKind::Layout}, {"sparsecsr", "2", TypeKind::Layout},
    {"contiguousformat", "contiguous_format", for_format}, {"contiguous", "contiguous_format", for_format},
    {"preserveformat", "1", for_format}, {"preserve", "1", for_format},
    {"channelslast", "2", for_format}, {"channelslast3d", "3", for_format},
    {"float", "float", for_dtype}, {"long", "long", for_dtype}, {"byte", "uint8", for_dtype},
    {"char", "int8", for_dtype}, {"complexfloat", "complex64", for_dtype},
    {"complexdouble", "complex128", for_dtype}, {"fp32", "float32", for_dtype},
    {"fp16", "float16", for_dtype}, {"bf16", "bfloat16", for_dtype},
});
// clang-format on

std::string folded(std::string_view name) {
  if (name.size() > 1 && name[0] == 'k' && support::is_upper(name[1])) name.remove_prefix(1);
  std::string result;
  for (const char c : name) {
    if (c != '_') result += support::to_lower(c);
  }
  return result;
}

/// The argument's type without its `[]` and `?`; `Any` if that is unknown.
TypeKind innermost_kind(const Site& site) {
  if (!site.type) return TypeKind::Any;
  Type type = *site.type;
  while (type.kind() == TypeKind::List || type.kind() == TypeKind::Optional) {
    type = type.elements()[0];
  }
  return type.kind();
}

std::optional<std::string> translate_constant(const Site& site, std::string_view name) {
  const TypeKind kind = innermost_kind(site);
  const std::string key = folded(name);
  std::string_view wanted = key;
  for (const ForeignValue& value : foreign_values) {
    if (value.foreign != key) continue;
    if (value.only_for && value.only_for != kind && kind != TypeKind::Any) continue;
    if (find_constant(dtype_constants, value.schema) == nullptr) return std::string(value.schema);
    wanted = value.schema;
  }
  if (kind != TypeKind::ScalarType && kind != TypeKind::Any) return std::nullopt;
  for (const Constant& constant : dtype_constants) {
    if (folded(constant.name) != wanted) continue;
    return schema::covers(constant.releases, site.options.torch) ? std::string(constant.name)
                                                                 : fmt::to_string(constant.value);
  }
  return std::nullopt;
}

std::optional<std::string_view> nearest_constant(const Site& site, std::string_view name) {
  support::Suggester suggester(name);
  for (const std::string_view word : {"None", "True", "False"}) suggester.consider(word);
  for (const Constant& constant : general_constants) suggester.consider(constant.name);
  if (innermost_kind(site) == TypeKind::ScalarType) {
    for (const Constant& constant : dtype_constants) suggester.consider(constant.name);
  }
  return suggester.best() == name ? std::nullopt : suggester.best();
}

bool means_infinity_or_nan(std::string_view text) {
  const std::string key = folded(text);
  return key.ends_with("inf") || key.ends_with("nan") || key.ends_with("infinity") ||
         key.starts_with("float(");
}

/// A word, a dotted name, a call or a prefixed string, where a value should be.
Advice on_value_word(const Site& site, std::size_t first) {
  const Tokens& tokens = site.tokens;
  const std::size_t name_end = qualified_name_end(tokens, first);
  std::size_t end = name_end;
  if (tokens[end].is('(')) end = group_end(tokens, end).value_or(end);
  if (tokens[end].is(':') && tokens[end + 1].is(TokenKind::Number)) end += 2;
  const bool is_prefix = tokens[end].is(TokenKind::String) && tokens.touches_previous(end);
  const std::string_view text = tokens.text(site.start, end);
  const std::string_view name = tokens[name_end - 1].text;
  if (is_prefix) {
    const bool is_plain = tokens[end].text.find_first_of("\\{") == std::string_view::npos;
    return {error(codes::invalid_string, tokens.span(site.start, end),
                  "expected a plain string, found the prefix {}", quote(text))
                .repair(is_plain, "remove the prefix", tokens.span(site.start, end), ""),
            end + 1};
  }

  Draft draft =
      mismatch(codes::invalid_default, tokens.span(site.start, end), "a default value", text);
  const TypeKind kind = innermost_kind(site);
  const bool is_name = first == site.start && end == name_end;
  const std::optional<std::string> translated =
      is_name ? translate_constant(site, name) : std::nullopt;
  if (kind == TypeKind::Str && end == site.start + 1 && (!translated || name == "none")) {
    draft.rewrite(!translated && support::is_lower(name[0]), fmt::format("\"{}\"", text));
  } else if (translated && translated != text) {
    draft.rewrite(true, *translated);
  } else if (kind == TypeKind::Device && read_device(is_name ? folded(name) : text)) {
    draft.rewrite(true, fmt::format("\"{}\"", is_name ? folded(name) : text));
  } else if (end == name_end + 3 && tokens[name_end + 1].is(TokenKind::String) &&
             kind == TypeKind::Device) {
    draft.rewrite(true, tokens[name_end + 1].text);
  } else if (find_constant(dtype_constants, name) != nullptr) {
    draft.note("the name of a dtype is a default only for a `ScalarType`");
  } else if (means_infinity_or_nan(text)) {
    draft.help("a schema cannot spell infinity or NaN; make the argument optional, with `=None`");
  } else if (const auto nearest = is_name ? nearest_constant(site, name) : std::nullopt) {
    draft.rewrite(false, *nearest);
  } else {
    draft.note("a default is a number, a string, `True`, `False`, `None` or a list of numbers");
  }
  return {std::move(draft), end};
}

std::optional<std::int64_t> read_in_base(std::string_view digits, int base) {
  std::int64_t number = 0;
  const auto [end, failure] =
      std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
  if (failure != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  return number;
}

/// `1.0f`, `1_000`, `0b101`: a number, and the letters that PyTorch leaves over.
Advice on_number_tail(const Site& site, std::size_t number) {
  const Tokens& tokens = site.tokens;
  std::size_t end = number + 2;
  while (end < number + lookahead_limit && tokens.touches_previous(end) &&
         (tokens[end].is(TokenKind::Number) || tokens[end].is(TokenKind::Word))) {
    ++end;
  }
  const std::string_view tail = tokens.text(number + 1, end);
  const Span whole = tokens.span(number, end);
  Draft draft =
      mismatch(codes::invalid_number, tokens.span(number + 1, end), "the end of the number", tail);
  std::string digits(tokens.text(number, end));
  std::erase(digits, '_');
  const int base = digits.starts_with("0b") ? 2 : digits.starts_with("0o") ? 8 : 0;
  const std::string padded = digits + std::string(text_padding, '\0');
  if (tail.find_first_not_of("fFlLuU") == std::string_view::npos) {
    draft.safe_fix("remove the suffix", draft.span, "");
  } else if (tail == "J" || tail == "i") {
    draft.rewrite(true, "j");
  } else if (const auto value = base != 0 ? read_in_base(digits.substr(2), base) : std::nullopt) {
    draft.safe_fix(fmt::format("write `{}`", *value), whole, fmt::to_string(*value));
  } else if (number_end(padded.data()) == padded.data() + digits.size()) {
    draft.safe_fix("write " + quote(digits), whole, digits);
  }
  return {std::move(draft), end};
}

/// `(1, 2)`, `{1, 2}` and `{}`
Advice on_other_brackets(const Site& site, std::size_t end) {
  const Tokens& tokens = site.tokens;
  Draft draft = mismatch(codes::invalid_default, tokens.span(site.start, end), "a default value",
                         tokens.text(site.start, end));
  const TypeKind outer = site.type ? site.type->kind() : TypeKind::Any;
  const bool is_empty = end == site.start + 2;
  if (site.token().is('[') || !site.previous().is('=')) {
    draft.note("lists in a default cannot be nested");
  } else if (outer == TypeKind::List) {
    const std::size_t closing = end - (tokens[end - 2].is(',') ? 2 : 1);
    draft.safe_fix("write a list in square brackets", site.token().span, "[")
        .and_edit(tokens.span(closing, end), "]");
  } else if (is_empty && (outer == TypeKind::Optional || outer == TypeKind::Tensor)) {
    draft.rewrite(false, "None");
  } else if (end == site.start + 3) {
    draft.rewrite(true, site.next().text);
  }
  return {std::move(draft), end};
}

}  // namespace

Advice on_value(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& token = site.token();
  const std::size_t unsigned_start = site.start + (token.is('-') ? 1 : 0);
  const Token& first = tokens[unsigned_start];
  if (first.is(TokenKind::Word)) return on_value_word(site, unsigned_start);
  if (first.is(TokenKind::Number)) return on_number_tail(site, unsigned_start);
  if (token.is(TokenKind::OpenString)) {
    return {error(codes::invalid_string, token.span, "this string is never closed")
                .help(fmt::format("end it with `{}`", token.text[0]))};
  }
  if (auto advice = on_stray_comma(site, "a value")) return std::move(*advice);
  if (const auto end = token.is_any("([{") ? group_end(tokens, site.start) : std::nullopt) {
    return on_other_brackets(site, *end);
  }
  Draft draft = unexpected(first, token.is('-') ? "a number after `-`" : "a default value");
  const bool is_value_next = site.next().is(TokenKind::Number) || site.next().is(TokenKind::Word) ||
                             site.next().is(TokenKind::String) || site.next().is_any("[-");
  if (token.is_any("+=") && is_value_next) {
    draft.safe_fix("remove it", token.span, "");
  } else if (ends_item(token) && site.previous().is('=')) {
    draft.guess("write a value, or remove the `=`", site.previous().span, "");
  }
  return {std::move(draft)};
}

Advice on_next_value(const Site& site) {
  if (auto advice = on_value_continuing(site)) return std::move(*advice);
  const Token& token = site.token();
  const Span gap = site.tokens.gap_before(site.start);
  Draft draft = unexpected(token, "`,` or `]`");
  if (token.is(TokenKind::Number) || token.is("True") || token.is("False")) {
    return {draft.safe_fix("add `,`", gap, ",")};
  }
  if (token.is(';')) return {draft.safe_fix("write `,`", token.span, ",")};
  if (token.is('}') || (token.is(')') && site.next().is_any(",)"))) {
    return {draft.safe_fix("write `]`", token.span, "]"), site.start + 1};
  }
  if (ends_item(token)) return {draft.safe_fix("add `]`", gap, "]"), site.start};
  return {std::move(draft)};
}

std::optional<Advice> on_value_continuing(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& token = site.token();
  const Token& previous = site.previous();
  if (previous.is(TokenKind::String) && token.is(TokenKind::String)) {
    return Advice{unexpected(token, "one string", codes::invalid_string)
                      .note("adjacent strings are not joined")};
  }
  if (!previous.is(TokenKind::Number) || !token.is_any("+-*/<>%^|&")) return std::nullopt;
  if (token.is('*') && site.next().is_any(",)")) return std::nullopt;
  Draft draft = unexpected(token, "the end of the default", codes::invalid_default);
  // PyTorch prints `2j` as `0.+2.j`.
  if (token.is_any("+-") && site.next().is(TokenKind::Number) && site.next().text.ends_with('j')) {
    draft.note("a complex default has no real part");
    if (read_double(previous.text) == 0.0) {
      draft.safe_fix("remove the real part", tokens.span(site.start - 1, site.start + 1),
                     token.is('-') ? "-" : "");
    }
    return Advice{std::move(draft)};
  }
  return Advice{draft.help("a default cannot be computed; write its value")};
}

}  // namespace schemacheck::grammar::advice
