// Advice on the names of operators and arguments.

#include <algorithm>

#include "grammar/advice/advice.hpp"

namespace schemacheck::grammar::advice {
namespace {

/// The `(` that follows a run of tokens which could be meant as a name.
std::optional<std::size_t> parenthesis_after_name(const Tokens& tokens, std::size_t index) {
  for (const std::size_t limit = index + lookahead_limit; index < limit; ++index) {
    const Token& token = tokens[index];
    if (token.is('(')) return index;
    if (!token.is(TokenKind::Word) && !token.is(TokenKind::Number) && !token.is_any(".:-/$")) break;
  }
  return std::nullopt;
}

Advice digit_first(const Tokens& tokens, std::size_t index) {
  const bool has_tail = tokens[index + 1].is(TokenKind::Word) && tokens.touches_previous(index + 1);
  const std::size_t end = index + (has_tail ? 2 : 1);
  Span span = tokens.span(index, end);
  std::string_view name = tokens.text(index, end);
  if (name.starts_with('.')) {
    ++span.begin;
    name.remove_prefix(1);
  }
  return {error(codes::invalid_name, span, "expected a name, found {}, which starts with a digit",
                quote(name)),
          end};
}

Draft overlong_name(const Site& site, std::size_t open) {
  const Tokens& tokens = site.tokens;
  const Span whole = tokens.span(0, open);
  if (tokens.text(0, open).starts_with("torch.ops.") && open >= 7 && tokens[5].is('.')) {
    return error(codes::invalid_name, whole, "expected `namespace::name`, found the Python path {}",
                 quote(tokens.text(0, open)))
        .rewrite(true, fmt::format("{}::{}", tokens[4].text, tokens.text(6, open)));
  }
  Draft draft = unexpected(site.token(), "`(` after the operator name", codes::invalid_name);
  if (site.token().is_any(".:")) {
    draft.span = tokens.span(site.start, open);
    draft.message = fmt::format("expected `(` after the operator name, found {}",
                                quote(tokens.text(site.start, open)));
    return draft.note("a name is `namespace::name.overload`, with at most one of each part");
  }
  if (site.token().is('-') && site.next().is(TokenKind::Word)) {
    return draft.guess("write `_`", tokens.span(site.start, site.start + 1), "_");
  }
  if (site.start == 1 && names_a_type(tokens[0].word())) {
    return draft.help("the return type goes last, after `->`");
  }
  return draft;
}

}  // namespace

Advice on_operator_name(const Site& site) {
  const Token& token = site.token();
  if (token.is("def") && site.next().is_identifier()) {
    return {unexpected(token, "an operator name")
                .safe_fix("remove `def`", {token.span.begin, site.next().span.begin}, ""),
            site.start + 2};
  }
  if (token.is(TokenKind::Word)) return {reserved_word(token, "an operator name"), site.start + 1};
  if (token.is(TokenKind::Number)) return digit_first(site.tokens, site.start);
  Draft draft = unexpected(token, "an operator name");
  if (token.is('(')) return {draft.help("a schema starts with its name"), site.start};
  if (token.is(':') && site.next().is(':') && site.next(2).is_identifier()) {
    draft.span.end = site.next().span.end;
    return {draft.guess("write a namespace before `::`, or remove it", draft.span, ""),
            site.start + 3};
  }
  return {std::move(draft)};
}

Advice on_second_colon(const Site& site) {
  Draft draft = unexpected(site.token(), "a second `:` after the namespace");
  if (!site.token().is(TokenKind::Word) || !site.tokens.touches_previous(site.start)) {
    return {std::move(draft)};
  }
  return {draft.safe_fix("write `::`", site.tokens.gap_before(site.start), ":"), site.start};
}

Advice on_name_part(const Site& site) {
  const Token& token = site.token();
  // In `f.1d` the `.1` is one token, which the grammar has half read.
  if (site.previous().is(TokenKind::Number)) return digit_first(site.tokens, site.start - 1);
  if (token.is(TokenKind::Number)) return digit_first(site.tokens, site.start);
  const bool is_overload = !site.previous().is(':');
  const std::string_view role = is_overload ? "an overload name" : "an operator name";
  if (token.is(TokenKind::Word)) return {reserved_word(token, role), site.start + 1};
  Draft draft = unexpected(token, role);
  if (site.previous().is('.') && token.is('(')) {
    draft.safe_fix("remove the `.`", site.previous().span, "");
  } else if (token.is(site.previous().text) && site.next().is_identifier()) {
    draft.safe_fix("remove it", token.span, "");
  }
  return {std::move(draft), parenthesis_after_name(site.tokens, site.start)};
}

Advice on_open_arguments(const Site& site) {
  const Token& token = site.token();
  const Span gap = site.tokens.gap_before(site.start);
  Draft draft = unexpected(token, "`(` and the arguments");
  if (names_a_type(token.word()) || token.is(')')) {
    return {draft.safe_fix("add `(`", {gap.begin, token.span.begin}, "("), site.start};
  }
  if (const auto open = parenthesis_after_name(site.tokens, site.start)) {
    return {overlong_name(site, *open), *open + 1};
  }
  if (token.is(TokenKind::Arrow)) return {draft.safe_fix("add `()`", gap, "()")};
  if (token.is_any("[{<")) return {draft.guess("write `(`", token.span, "("), site.start + 1};
  if (token.is(TokenKind::End)) draft.note("a schema is `name(arguments) -> returns`");
  return {std::move(draft)};
}

Advice on_argument_name(const Site& site) {
  if (auto advice = on_type_continuing(site)) return std::move(*advice);
  const Token& token = site.token();
  if (token.is(TokenKind::Word)) return {reserved_word(token, "an argument name"), site.start + 1};
  if (token.is(TokenKind::Number)) return digit_first(site.tokens, site.start);
  Draft draft = unexpected(token, "the argument's name");
  // `Tensor, x` and `Tensor: x`
  const bool is_name_next = site.next().is_identifier() && !names_a_type(site.next().word()) &&
                            site.next(2).is_any(",)=");
  if (token.is_any(",:.") && is_name_next) {
    const Span between{site.previous().span.end, site.next().span.begin};
    return {draft.guess(fmt::format("remove the {}", quote(token.text)), between, " "),
            site.start + 2};
  }
  if (ends_item(token) || token.is('=')) draft.note("every argument is `Type name`");
  return {std::move(draft)};
}

}  // namespace schemacheck::grammar::advice
