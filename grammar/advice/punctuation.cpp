// Advice on commas, brackets and the arrow.

#include "grammar/advice/advice.hpp"

namespace schemacheck::grammar::advice {
namespace {

/// Whether the token at `index` looks like the start of another argument or return.
bool starts_item(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  const Token& next = tokens[index + 1];
  if (token.is('*') || token.is(TokenKind::Dots)) return next.is_any(",)");
  if (!token.is(TokenKind::Word)) return false;
  return names_a_type(token.word()) || next.is_identifier() || next.is_any("[<?!:.");
}

/// `*args` and `**kwargs`
std::optional<Advice> python_varargs(const Site& site) {
  const std::size_t name = site.start + (site.token().is('*') ? 1 : 0);
  if (site.start != site.item + 1 || !site.previous().is('*') ||
      !site.tokens[name].is_identifier() || !site.tokens[name + 1].is_any(",)")) {
    return std::nullopt;
  }
  Draft draft = error(codes::syntax_error, site.tokens.span(site.item, name + 1),
                      "expected an argument, found Python's {}",
                      quote(site.tokens.text(site.item, name + 1)));
  return Advice{draft.help("list the arguments; `...` stands for any number of positional ones")};
}

std::optional<Advice> missing_equals(const Site& site) {
  const Token& token = site.token();
  if (site.place != Place::Arguments || !site.type || site.start != site.type_end + 1) {
    return std::nullopt;
  }
  const auto is_value = [](const Token& value) {
    return value.is(TokenKind::Number) || value.is(TokenKind::String) || value.is_any("-[") ||
           value.word().is_reserved;
  };
  const auto draft = [&] { return unexpected(token, "`=`, `,` or `)`"); };
  if (token.is(':') && is_value(site.next())) {
    return Advice{
        draft().safe_fix("write `=`", {site.previous().span.end, site.next().span.begin}, "=")};
  }
  if (!is_value(token) || site.tokens.touches_previous(site.start) || site.next().is_identifier()) {
    return std::nullopt;
  }
  return Advice{draft().guess("add `=`", {site.previous().span.end, token.span.begin}, "=")};
}

std::optional<Advice> default_on_return(const Site& site) {
  if (site.place == Place::Arguments || !site.token().is('=')) return std::nullopt;
  return Advice{error(codes::syntax_error, site.token().span, "a return cannot have a default")};
}

Draft&& wrap_returns(Draft& draft, const Site& site, std::string advice) {
  const Tokens& tokens = site.tokens;
  std::size_t end = site.start;
  int depth = 0;
  for (; !tokens[end].is(TokenKind::End); ++end) {
    depth += tokens[end].is('(') ? 1 : tokens[end].is(')') ? -1 : 0;
  }
  draft.safe_fix(std::move(advice), {site.returns_begin, site.returns_begin}, "(");
  return depth < 0 ? std::move(draft) : draft.and_edit(tokens.gap_before(end), ")");
}

}  // namespace

std::optional<Advice> on_stray_comma(const Site& site, std::string_view what) {
  const Token& token = site.token();
  const Token& previous = site.previous();
  if (token.is(',') && previous.is_any("(,[")) {
    const std::uint32_t end = previous.is(',') ? token.span.end : site.next().span.begin;
    const std::uint32_t begin = previous.is(',') ? previous.span.end : token.span.begin;
    return Advice{unexpected(token, what).safe_fix("remove the comma", {begin, end}, "")};
  }
  if (!previous.is(',') || !token.is_any(")]")) return std::nullopt;
  return Advice{
      plain_error(codes::syntax_error, previous.span,
                  quote_between({"expected ", what, " after the comma, found "}, token.text))
          .safe_fix("remove the trailing comma", previous.span, "")};
}

Advice on_separator(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& token = site.token();
  const Span gap = tokens.gap_before(site.start);
  for (const auto advisor :
       {python_varargs, site.has_default ? on_value_continuing : on_type_continuing,
        on_mark_after_name, missing_equals, default_on_return}) {
    if (auto advice = advisor(site)) return std::move(*advice);
  }
  if (site.place != Place::Arguments && site.start == site.type_end && token.word().is_reserved &&
      site.next().is_any(",)")) {
    return {reserved_word(token, "the name of a return"), site.start + 1};
  }
  Draft draft = unexpected(token, "`,` or `)`");
  if (token.is(TokenKind::Arrow) || token.is(TokenKind::End)) {
    // At the end of the text, arguments are more likely cut short than unclosed.
    const bool is_cut = token.is(TokenKind::End) && site.place == Place::Arguments;
    return {draft.repair(!is_cut, "add `)`", gap, ")"), site.start};
  }
  if (starts_item(tokens, site.start)) {
    return {draft.safe_fix("add `,`", gap, tokens.touches_previous(site.start) ? ", " : ","),
            site.start, true};
  }
  if (token.is_any(";.") && (starts_item(tokens, site.start + 1) || site.next().is('*'))) {
    return {draft.safe_fix("write `,`", token.span, ","), site.start + 1, true};
  }
  if (token.is_any("]}>") && (site.next().is(TokenKind::Arrow) || site.next().is(TokenKind::End))) {
    return {draft.safe_fix("write `)`", token.span, ")"), site.start};
  }
  if (token.is_any(";.:]}>") && site.next().is_any(",)")) {
    return {draft.safe_fix("remove it", token.span, ""), site.start + 1};
  }
  if (token.is(TokenKind::OpenString)) draft.note("a quote may be missing earlier in the schema");
  const std::size_t word = site.start + (token.is('-') ? 1 : 0);
  if (!site.has_default && tokens[word].is_identifier() && site.start == site.type_end + 1 &&
      site.previous().is(TokenKind::Word) && !names_a_type(site.previous().word())) {
    draft.guess("a name is one word", {gap.begin, tokens[word].span.begin}, "_");
  }
  return {std::move(draft)};
}

Advice on_close_list(const Site& site) {
  return {unexpected(site.token(), "`)`"), site.start + (site.token().is_any("]}>") ? 1 : 0)};
}

Advice on_arrow(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& token = site.token();
  Draft draft = unexpected(token, "`->` and the returns");
  if (token.is(TokenKind::End) || (token.is_any(";:") && site.next().is(TokenKind::End))) {
    return {draft.help("add the return type, or `-> ()` if there is none")};
  }
  std::size_t end = site.start;
  while (end < site.start + 3 && tokens[end].is_any("-=>~:")) ++end;
  if (end != site.start) {
    if (tokens[end].is(TokenKind::Arrow)) ++end;
    draft = mismatch(codes::syntax_error, tokens.span(site.start, end), "`->`",
                     tokens.text(site.start, end));
    return {draft.safe_fix("write `->`", draft.span,
                           tokens.touches_previous(site.start) ? " ->" : "->"),
            end};
  }
  if (site.next().is(TokenKind::Arrow)) {
    return {draft.repair(token.is(TokenKind::Mark), "remove it",
                         {site.previous().span.end, token.span.end}, ""),
            site.start + 2};
  }
  std::size_t arrow = site.start;
  while (!tokens[arrow].is(TokenKind::End) && !tokens[arrow].is(TokenKind::Arrow)) ++arrow;
  if (tokens[arrow - 1].is(')') && tokens[arrow].is(TokenKind::Arrow)) {
    return {draft.note("the arguments were closed here", site.previous().span), arrow + 1};
  }
  if (token.is('(') || names_a_type(token.word())) {
    return {draft.safe_fix("add `->`", tokens.gap_before(site.start), " ->"), site.start};
  }
  return {std::move(draft)};
}

Advice on_end(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& token = site.token();
  const bool is_lone = site.place == Place::LoneReturn;
  if (is_lone) {
    for (const auto advisor : {on_type_continuing, on_mark_after_name, default_on_return}) {
      if (auto advice = advisor(site)) return std::move(*advice);
    }
    if (site.start == site.type_end && token.word().is_reserved) {
      return {reserved_word(token, "the name of a return")};
    }
  }
  Draft draft = unexpected(token, "the end of the schema");
  std::size_t end = site.start;
  while (tokens[end].is_any(";,:.)\\")) ++end;
  if (tokens[end].is(TokenKind::End)) {
    return {draft.safe_fix("remove it", {site.previous().span.end, tokens[end].span.end}, "")};
  }
  if (is_lone && token.is(','))
    return {wrap_returns(draft, site, "put several returns in parentheses")};
  if (!is_lone &&
      (token.is_any("?[") || (token.is_identifier() && site.next().is(TokenKind::End)))) {
    draft.note("a `(` after `->` opens the list of returns, not a tuple");
    wrap_returns(draft, site, "for one return that is a tuple, add parentheses around it");
    draft.fix->safe = false;
  } else if (token.is_any(":(.") || site.next().is_any(":(")) {
    draft.note("each schema stands by itself, on a line of its own");
  }
  return {std::move(draft)};
}

}  // namespace schemacheck::grammar::advice
