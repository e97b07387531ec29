#include <algorithm>
#include <string>

#include <schemacheck/format.hpp>
#include <schemacheck/parse.hpp>
#include <schemacheck/parts.hpp>
#include <schemacheck/rules.hpp>

#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "support/ascii.hpp"

namespace schemacheck::fuzz {
namespace {

void require_refusal(const std::vector<Diagnostic>& errors, std::string_view text) {
  require(!errors.empty(), "a failure has a diagnostic");
  std::uint32_t previous = 0;
  for (const Diagnostic& error : errors) {
    require_diagnostic(error, text);
    require_printable(error.message);
    for (const Note& note : error.notes) require_printable(note.message);
    require(error.severity == Severity::Error && find_rule(error.code)->group == "parse",
            "the parser reports errors of group `parse`", error.code);
    require(error.span.begin >= previous, "diagnostics are in text order", error.message);
    previous = error.span.begin;
  }
}

/// Blanks and comments belong to no part, and no part ends inside a word.
void require_whole_tokens(Span span, std::string_view text, std::string_view owner) {
  if (span.empty()) return;
  const auto splits_word = [&](std::size_t at) {
    return at > 0 && at < text.size() && support::is_word_start(text[at - 1]) &&
           support::is_word_part(text[at]);
  };
  const auto is_space = [](char c) { return c == '\n' || support::is_blank(c); };
  require(!is_space(text[span.begin]) && !is_space(text[span.end - 1]) &&
              !splits_word(span.begin) && !splits_word(span.end),
          "a part is made of whole tokens", owner);
}

void require_word(std::string_view word, std::string_view owner) {
  require(std::ranges::all_of(word, support::is_word_part), "a name is one word", owner);
}

void require_within(Span inner, Span outer, std::string_view text, std::string_view owner) {
  require_span(inner, text, owner);
  require_whole_tokens(inner, text, owner);
  require(outer.begin <= inner.begin && inner.end <= outer.end, "a part lies in its whole", owner);
}

void require_type_spans(Type type, Span item, std::string_view text) {
  require_within(type.span(), item, text, "a type");
  for (const Type element : type.elements()) require_type_spans(element, item, text);
}

void require_item_spans(Argument item, Span list, std::string_view text) {
  const Span span = item.span();
  require_within(span, list, text, "an argument or return");
  require_within(item.name_span(), span, text, "a name");
  require(item.name_span().in(text) == item.name(), "a name's span spells it", item.name());
  require_word(item.name(), "an argument or return");
  require_type_spans(item.type(), span, text);
  if (item.list_size()) require_within(item.list_size_span(), span, text, "a list size");
  for (std::optional<Alias> alias = item.alias(); alias; alias = alias->element()) {
    require_within(alias->span(), span, text, "an annotation");
    for (const AliasSet set : alias->before()) require_within(set.span(), span, text, "a set");
    for (const AliasSet set : alias->after()) require_within(set.span(), span, text, "a set");
  }
  if (const std::optional<Value> value = item.default_value()) {
    require_within(value->span(), span, text, "a default");
    for (const Value element : value->elements()) {
      require_within(element.span(), value->span(), text, "an element of a default");
    }
  }
}

void require_schema_spans(const Schema& schema, std::string_view text) {
  require(schema.text() == text, "a schema keeps its text");
  require_span(schema.span(), text, "the schema");
  for (const Span part : {schema.name_span(), schema.overload_span(), schema.arguments_span(),
                          schema.returns_span()}) {
    require_within(part, schema.span(), text, "a part of the schema");
  }
  require(schema.overload_span().in(text) == schema.overload(), "an overload's span spells it");
  for (const std::string_view name :
       {schema.namespace_name(), schema.base_name(), schema.overload()}) {
    require_word(name, "the operator");
  }
  require(schema.name_span().in(text).ends_with(schema.base_name()), "a name's span spells it");
  for (const Argument item : schema.arguments()) {
    require_item_spans(item, schema.arguments_span(), text);
  }
  for (const Argument item : schema.returns())
    require_item_spans(item, schema.returns_span(), text);
  for (const Alias alias : schema.dropped_aliases()) {
    require_within(alias.span(), schema.span(), text, "a dropped annotation");
  }
}

void require_round_trip(const Schema& schema, ParseOptions options) {
  options.max_bytes = ParseOptions{}.max_bytes;  // canonical spacing may be the longer one
  const std::string formatted = format(schema);
  const ParseResult again = parse(formatted, options);
  require(again && *again == schema, "`format` reparses to an equal schema", formatted);
  require(again->hash() == schema.hash(), "equal schemas have equal hashes", formatted);
  require(format(*again) == formatted, "`format` is idempotent", formatted);
  require(formatted.find('\n') == std::string::npos, "`format` gives one line", formatted);
  require(torch_string(*again) == torch_string(schema), "`format` keeps PyTorch's text", formatted);
}

void require_rebuilt(const Schema& schema, ParseOptions options) {
  options.max_bytes = ParseOptions{}.max_bytes;
  SchemaParts parts = parts_of(schema);
  const ParseResult built = build(parts, options);
  require(built && *built == schema, "a schema's parts build an equal schema", parts.text());
  if (parts.arguments.empty()) return;
  parts.find(parts.arguments.back().name)->name = "one, int two";
  const ParseResult spilt = build(parts, options);
  require(!spilt, "a part does not spill into another", parts.text());
  require_refusal(spilt.diagnostics(), parts.text());
}

void require_laxer_options_accept(std::string_view text, const ParseOptions& options) {
  for (const TorchVersion release : {options.torch.oldest, options.torch.newest}) {
    ParseOptions laxer = options;
    laxer.torch = {release, release};
    if (laxer.dialect == Dialect::Library && release == options.torch.newest)
      laxer.dialect = Dialect::Script;
    require(parse(text, laxer).has_value(), "fewer releases, or type variables, refuse no more");
  }
}

bool is_same_result(const ParseResult& left, const ParseResult& right) {
  if (left && right) return *left == *right && left->text() == right->text();
  return std::ranges::equal(left.diagnostics(), right.diagnostics(),
                            [](const Diagnostic& a, const Diagnostic& b) {
                              return a.span == b.span && a.message == b.message;
                            });
}

}  // namespace

void check_parse(std::string_view input) {
  const ParseOptions options = parse_options_of(take_variant(input));
  const ParseResult parsed = parse(input, options);
  if (parsed) {
    require(parsed.diagnostics().empty(), "a success has no diagnostic");
    require_schema_spans(Schema(*parsed), input);
    require_round_trip(*parsed, options);
    require_rebuilt(*parsed, options);
    require_laxer_options_accept(input, options);
  } else {
    require_refusal(parsed.diagnostics(), input);
  }

  // Text that is cut short leaves the parser in the middle of anything.
  Parser parser(options);
  const std::string_view start = input.substr(0, input.size() * 2 / 3);
  if (const ParseResult& cut = parser.parse(start); !cut) require_refusal(cut.diagnostics(), start);
  require(parser.parse("g(Tensor! x) -> ()").has_value(), "a parser forgets a failure");
  require(is_same_result(parser.parse(input), parsed), "a reused parser equals `parse`");

  const std::string_view name = input.substr(0, input.find('('));
  if (const auto read = parse_name(name, options); read) {
    require(!parsed || name.find('#') != std::string_view::npos ||
                *read == OperatorName{std::string(parsed->name()), std::string(parsed->overload())},
            "`parse_name` reads the name that `parse` does");
  } else {
    require_refusal(read.diagnostics(), name);
  }
}

}  // namespace schemacheck::fuzz
