#include "fuzz/support/mutator.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/parse.hpp>

#include "grammar/constants.hpp"
#include "grammar/words.hpp"
#include "support/ascii.hpp"

namespace schemacheck::fuzz {
namespace {

constexpr std::string_view odd_tokens =
    "( ) [ ] , ? ! * | = -> ... . : :: - < > & { } ; \" ' \\ # \n \t \r (a) (a!) [] [2] None 0";

std::string replaced(std::string_view text, Span span, std::string_view with) {
  return std::string(text).replace(span.begin, span.size(), with);
}

/// The run around `offset` of the characters that satisfy `belongs`.
template <typename Predicate>
Span run_around(std::string_view text, std::size_t offset, Predicate belongs) {
  Span span{static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset)};
  while (span.begin > 0 && belongs(text[span.begin - 1])) --span.begin;
  while (span.end < text.size() && belongs(text[span.end])) ++span.end;
  return span;
}

}  // namespace

Mutator::Mutator(unsigned seed, MutateBytes mutate_bytes)
    : random_(seed),
      make_([this](std::size_t count) { return (random_() >> 4U) % count; }),
      mutate_bytes_(mutate_bytes) {}

std::string Mutator::variant_of(std::string_view input) {
  const bool is_new = input.empty() || make_.one_in(8);
  return {is_new ? static_cast<char>('0' + make_.below(10)) : input[0]};
}

std::string Mutator::schema_input(std::string_view input) {
  return variant_of(input) + schema(std::string(input.substr(input.empty() ? 0 : 1)));
}

std::string Mutator::files_input(std::string_view input) {
  const std::string text(input.substr(input.empty() ? 0 : 1));
  switch (make_.below(4)) {
    case 0: return variant_of(input) + with_changed_token(text);
    case 1: return variant_of(input) + with_changed_line(text);
    default: return variant_of(input) + mutate_bytes_(text);
  }
}

std::string Mutator::schema(std::string text) {
  if (make_.one_in(6)) return mutate_bytes_(text);
  if (make_.one_in(6)) return with_changed_token(std::move(text));
  const ParseResult parsed = parse(text, {.dialect = Dialect::Script});
  // Most of a corpus is broken text, which seldom mutates back into a schema.
  return parsed ? with_changed_part(*parsed) : joined(make_.schema());
}

std::string Mutator::with_changed_part(const Schema& schema) {
  const std::string_view text = schema.text();
  const Range<Argument> items = make_.one_in(5) ? schema.returns() : schema.arguments();
  if (items.empty()) return joined(make_.schema());
  const Argument item = items[make_.below(items.size())];
  const Span span = item.span();
  const bool has_default = item.default_value().has_value();
  Type type = item.type();
  while (!type.elements().empty() && make_.one_in(2)) {
    type = type.elements()[make_.below(type.elements().size())];
  }
  switch (make_.below(10)) {
    case 0: return replaced(text, span, joined(make_.argument(has_default)));
    case 1: return replaced(text, {span.end, span.end}, ", " + joined(make_.argument(has_default)));
    case 2: return replaced(text, {span.begin, span.begin}, make_.one_in(2) ? "*, " : "int n, ");
    case 3: return replaced(text, {span.begin, span.end + (span.end < text.size() ? 1 : 0)}, "");
    case 4: return replaced(text, item.name_span(), make_.word_of("x self out from dim dtype"));
    case 5:
      return replaced(text, {type.span().end, type.span().end},
                      make_.one_in(2) ? joined(make_.alias()) : make_.word_of("? [] [2]"));
    case 6:
      return replaced(text, type.span(), fmt::format("Union({}, {})", type.spelling(), any_type()));
    case 7: return replaced(text, type.span(), any_type());
    default: return replaced(text, {item.name_span().end, span.end}, "=" + any_value());
  }
}

std::string Mutator::with_changed_token(std::string text) {
  const auto any_token = [&] {
    Span span = run_around(text, make_.below(text.size() + 1), support::is_word_part);
    if (span.empty() && span.end < text.size()) ++span.end;
    return span;
  };
  const Span token = any_token();
  switch (make_.below(6)) {
    case 0: return replaced(text, token, "");
    case 1: return replaced(text, token, any_token().in(text));
    case 2: return replaced(text, token, any_type());
    case 3: return replaced(text, token, make_.word_of(odd_tokens));
    case 4: return replaced(text, {token.end, token.end}, " ");
    default: return replaced(text, {token.end, token.end}, make_.word_of(odd_tokens));
  }
}

std::string Mutator::with_changed_line(std::string text) {
  const auto any_run = [&](std::string_view ends) {
    return run_around(text, make_.below(text.size() + 1),
                      [&](char c) { return ends.find(c) == std::string_view::npos; });
  };
  const Span line = any_run("\n");
  const std::uint32_t elsewhere = any_run("\n").begin;
  switch (make_.below(4)) {
    case 0: return replaced(text, line, "");
    case 1: return replaced(text, {elsewhere, elsewhere}, std::string(line.in(text)) + '\n');
    // The last file gets another version of a line, which is what `diff` is about.
    case 2: return fmt::format("{}\n{}", text, schema(std::string(line.in(text))));
    default: {
      const Span literal = any_run("\"\n");
      return replaced(text, literal, schema(std::string(literal.in(text))));
    }
  }
}

std::string Mutator::any_type() {
  if (make_.one_in(8)) return make_.word_of("t u a.b None __torch__.torch.classes.lab.Box");
  if (!make_.one_in(4)) return joined(make_.type());
  return std::string(grammar::known_words[make_.below(grammar::known_words.size())].text);
}

std::string Mutator::any_value() {
  const auto name_in = [this](const auto& table) { return table[make_.below(table.size())].name; };
  switch (make_.below(8)) {
    case 0: return make_.word_of("None True False [] Mean long");
    case 1: return std::string(name_in(grammar::dtype_constants));
    case 2:
      return fmt::format("'{}{}'", name_in(grammar::device_types),
                         make_.one_in(2) ? ":" + any_number() : "");
    case 3:
      return fmt::format("\"{}{}\"", make_.word_of(R"(a \n \\ \' \r \0 \177 \400 \x é ""x"")"),
                         make_.word_of("b 7 \\\n \\v \x7F \r '"));
    case 4: return fmt::format("[{}, {}]", any_number(), any_number());
    default: return any_number();
  }
}

std::string Mutator::any_number() {
  std::string number = make_.one_in(5) ? "-" : "";
  number += make_.one_in(2) ? std::to_string(random_() >> make_.below(31))
                            : make_.word_of(
                                  "0 00 0x 0X1 0xe 0x1f 255 2147483648 9007199254740993 "
                                  "9223372036854775807 9223372036854775808 4 2");
  if (make_.one_in(3)) number += make_.word_of(". .0 .5 .1 .2250738585072014 .7976931348623159");
  if (make_.one_in(3)) number += make_.word_of("e e3 E3 e-5 e+20 e308 e-308 e-324 p-1074 p1024 p2");
  return make_.one_in(8) ? number + 'j' : number;
}

}  // namespace schemacheck::fuzz
