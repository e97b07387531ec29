#include "sources/python/strings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <utf8proc.h>

namespace schemacheck::sources::python {
namespace {

constexpr int max_expression_depth = 32;

bool is_decimal(std::string_view word) {
  return std::all_of(word.begin(), word.end(), support::is_digit) &&
         (word.size() == 1 || !word.starts_with('0'));
}

std::string encode_utf8(std::uint32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code_point), bytes.data());
  return {bytes.begin(), bytes.begin() + length};
}

}  // namespace

struct Strings::Literal {
  TokenId token = 0;
  Span body;
  support::Quoting quoting = support::Quoting::ReadOnly;
};

Strings::Strings(const Code& code, const Names& names)
    : code_(code), names_(names), budget_(8 * code.text().size() + 1024 * 1024) {}

StringValue Strings::evaluate(Tokens expression) {
  StringValue value;
  add_sum(expression, {value});
  return value;
}

bool Strings::spend(std::size_t work) {
  budget_ -= std::min(budget_, work + 8);
  return budget_ > 0;
}

void Strings::add_unknown(Span place, const Target& target) {
  target.value.is_static = false;
  target.value.mapped.append_decoded("*", place, support::Quoting::ReadOnly);
}

void Strings::add_sum(Tokens expression, const Target& target) {
  const auto give_up = [&] { add_unknown(code_.span(expression), target); };
  if (expression.empty() || target.depth > max_expression_depth) return give_up();
  for (TokenId at = expression.begin; at < expression.end; at = code_.after(at)) {
    if (!spend(0) || is_one_of(code_.word(at), {"if", "or", "and", "for", ","})) return give_up();
  }
  const std::vector<Tokens> terms = code_.split(expression, "+");
  for (const Tokens term : terms) {
    const bool is_part = terms.size() > 1 && code_.is(term.begin, TokenKind::Name);
    add_term(term, {target.value, target.depth + 1, target.is_shared || is_part});
  }
}

void Strings::add_term(Tokens term, const Target& target) {
  if (code_.is_bracketed(term) && code_.is(term.begin, "(")) {
    return add_sum(code_.inside(term.begin), target);
  }
  if (term.size() == 1 && code_.is(term.begin, TokenKind::Name)) {
    return add_constant(code_.word(term.begin), term.begin, target);
  }
  TokenId end = term.begin;
  while (end < term.end && code_.is(end, TokenKind::String)) ++end;
  if (end == term.end && !term.empty()) {
    for (TokenId at = term.begin; at < end; ++at) add_literal(at, target);
    return;
  }
  // Of a template for `%` or `format`, the text before the first field is known.
  if (end > term.begin && (code_.is(end, "%") || code_.is(end + 1, "format"))) {
    StringValue pattern;
    add_literal(term.begin, {pattern, target.depth});
    const std::string_view text = pattern.text();
    target.value.mapped.append_decoded(text.substr(0, text.find_first_of("%{")), code_.span(term),
                                       support::Quoting::ReadOnly);
  }
  add_unknown(code_.span(term), target);
}

void Strings::add_constant(std::string_view name, TokenId at, const Target& target) {
  const Assignment* constant = spend(name.size()) ? names_.certain(name, at) : nullptr;
  if (constant == nullptr || constant->kind != Assignment::Kind::Value) {
    return add_unknown(code_.token(at).span, target);
  }
  const TokenId first = constant->value.begin;
  if (target.is_shared && constant->value.size() == 1 && spend(code_.word(first).size()) &&
      is_decimal(code_.word(first))) {
    target.value.mapped.append_verbatim(code_.word(first), code_.token(first).span.begin,
                                        support::Quoting::ReadOnly);
  } else {
    add_sum(constant->value, {target.value, target.depth + 1, target.is_shared});
  }
}

void Strings::add_literal(TokenId token, const Target& target) {
  const std::string_view word = code_.word(token);
  const Span span = code_.token(token).span;
  const std::string_view prefix = word.substr(0, word.find(word.back()));
  const auto has_prefix = [&](std::string_view letters) {
    return prefix.find_first_of(letters) != std::string_view::npos;
  };
  if (!spend(word.size()) || has_prefix("bBtT")) return add_unknown(span, target);

  const bool is_raw = has_prefix("rR");
  const bool has_fields = has_prefix("fF");
  const bool is_triple = word.size() >= prefix.size() + 6 && word[prefix.size() + 1] == word.back();
  const std::uint32_t quotes = is_triple ? 3 : 1;
  const support::Quoting escaping =
      word.back() == '"' ? support::Quoting::BackslashDouble : support::Quoting::BackslashSingle;
  const Literal literal{
      token,
      {span.begin + static_cast<std::uint32_t>(prefix.size()) + quotes, span.end - quotes},
      target.is_shared ? support::Quoting::ReadOnly
      : is_raw         ? support::Quoting::Raw
                       : escaping};

  const std::string_view text = code_.text();
  const auto is_special = [&](char c) {
    return c == '\r' || (c == '\\' && !is_raw) || (has_fields && (c == '{' || c == '}'));
  };
  support::MappedText& mapped = target.value.mapped;
  for (std::uint32_t at = literal.body.begin;;) {
    const std::uint32_t begin = at;
    while (at < literal.body.end && !is_special(text[at])) ++at;
    mapped.append_verbatim(text.substr(begin, at - begin), begin, literal.quoting);
    if (at >= literal.body.end) return;
    if (text[at] == '\r') {
      const Span line_break{at, at + (text[at + 1] == '\n' ? 2 : 1)};
      mapped.append_decoded("\n", line_break, literal.quoting);
      at = line_break.end;
    } else {
      at = text[at] == '\\' ? add_escape(literal, at, target) : add_field(literal, at, target);
    }
  }
}

std::uint32_t Strings::add_escape(const Literal& literal, std::uint32_t at, const Target& target) {
  const std::string_view rest = code_.text().substr(at + 1, literal.body.end - at - 1);
  const auto decoded = [&](std::string_view bytes, std::size_t length) {
    const Span spelling{at, at + 1 + static_cast<std::uint32_t>(length)};
    if (!bytes.empty()) target.value.mapped.append_decoded(bytes, spelling, literal.quoting);
    return spelling.end;
  };
  const auto numeric = [&](std::size_t skip, std::size_t digits, int base) {
    const std::string_view number = rest.substr(skip, digits);
    std::uint32_t value = 0;
    const char* end = std::from_chars(number.begin(), number.end(), value, base).ptr;
    const auto length = static_cast<std::size_t>(end - number.data());
    if ((base == 16 && length != digits) || value > 0x10FFFF) {
      add_unknown({at, at + 1}, target);  // Python refuses the file
      return at + 1;
    }
    return decoded(encode_utf8(value), skip + length);
  };
  const char c = rest.empty() ? ' ' : rest.front();
  constexpr std::string_view letters = "\\'\"abfnrtv";
  constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
  if (const std::size_t index = letters.find(c); index != std::string_view::npos) {
    return decoded(meanings.substr(index, 1), 1);
  }
  if (is_line_break(c)) return decoded("", rest.starts_with("\r\n") ? 2 : 1);
  if (c >= '0' && c <= '7') return numeric(0, 3, 8);
  if (c == 'x' || c == 'u' || c == 'U') return numeric(1, c == 'x' ? 2 : c == 'u' ? 4 : 8, 16);
  if (c == 'N') add_unknown({at, at + 2}, target);  // a character by its Unicode name
  return decoded("\\", 0);
}

std::uint32_t Strings::add_field(const Literal& literal, std::uint32_t at, const Target& target) {
  const std::string_view rest = code_.text().substr(at, literal.body.end - at);
  if (rest.starts_with("{{") || rest.starts_with("}}")) {
    target.value.mapped.append_decoded(rest.substr(0, 1), {at, at + 2}, literal.quoting);
    return at + 2;
  }
  const std::size_t close = std::min(rest.find('}'), rest.size() - 1);
  std::string_view name = close == 0 ? "" : rest.substr(1, close - 1);
  while (name.starts_with(' ')) name.remove_prefix(1);
  if (name.ends_with("!s")) name.remove_suffix(2);
  while (name.ends_with(' ')) name.remove_suffix(1);
  // Anything but a plain name is the name of no constant.
  add_constant(name, literal.token, {target.value, target.depth, true});
  return at + static_cast<std::uint32_t>(close) + 1;
}

}  // namespace schemacheck::sources::python
