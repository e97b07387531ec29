// Advice on types.

#include "grammar/advice/advice.hpp"
#include "grammar/advice/foreign_types.hpp"
#include "schema/releases.hpp"
#include "support/ascii.hpp"

namespace schemacheck::grammar::advice {
namespace {

constexpr std::string_view common_types =
    "common types are `Tensor`, `int`, `SymInt`, `float`, `bool`, `str`, `Scalar`, `ScalarType` "
    "and "
    "`Device`, with `[]` for a list and `?` for an optional";

Draft unknown_type(const Site& site, std::size_t first, std::size_t end) {
  const std::string_view spelling = site.tokens.text(first, end);
  Draft draft = plain_error(codes::unknown_type, site.tokens.span(first, end),
                            quote_between({"unknown type "}, spelling));
  const bool is_variable = end == first + 1 && support::is_lower(spelling[0]);
  if (is_variable && schema::overlaps(schema::strict_type_variables, site.options.torch)) {
    draft.message += " in PyTorch ";
    draft.message += schema::describe_lacking(schema::strict_type_variables, site.options.torch);
  }
  return draft;
}

/// A whole return that starts with `(` would be read as the list of returns.
std::string as_lone_return(const std::string& type) {
  if (type == "None") return "()";
  return type.starts_with('(') && !type.ends_with(')') ? fmt::format("({})", type) : type;
}

std::optional<Advice> respell(const Site& site, std::size_t first, std::size_t read_end) {
  const auto translation = translate_type(site.tokens, first, false);
  if (!translation || translation->end <= read_end) return std::nullopt;
  const std::size_t end = translation->end;
  if (translation->type == site.tokens.text(first, end)) return std::nullopt;
  Draft draft = unknown_type(site, first, end);
  const bool is_whole_list = site.tokens[first - 1].is('(') && site.tokens[end].is(')');
  if (site.tokens[first].is("void") && is_whole_list && !site.is_nested) {
    return Advice{draft.safe_fix("leave the parentheses empty", draft.span, "")};
  }
  const bool is_lone = site.place == Place::LoneReturn && !site.is_nested;
  draft.rewrite(translation->is_certain,
                is_lone ? as_lone_return(translation->type) : translation->type);
  if (site.tokens[end - 1].is_any("&*") && site.tokens.touches_previous(end)) {
    draft.fix->edits[0].text += ' ';
  }
  if (site.tokens[end - 1].is('&') && !translation->is_certain) {
    draft.note("if the kernel writes this argument, mark it too, as in `Tensor(a!)`");
  }
  return Advice{std::move(draft), end};
}

/// `x: int = 1`
std::optional<Advice> python_parameter(const Site& site, std::size_t name) {
  const Tokens& tokens = site.tokens;
  if (!tokens[name].is(TokenKind::Word) || !tokens[name + 1].is(':') || tokens[name + 2].is(':') ||
      site.is_nested) {
    return std::nullopt;
  }
  const auto type = translate_type(tokens, name + 2, true);
  if (!type && names_a_type(tokens[name].word())) return std::nullopt;
  const std::size_t end = type ? type->end : name + 2;
  Draft draft =
      error(codes::syntax_error, tokens.span(name, end),
            "expected `Type name`, found Python's order in {}", quote(tokens.text(name, end)));
  if (type) draft.rewrite(type->is_certain, fmt::format("{} {}", type->type, tokens[name].text));
  return Advice{std::move(draft)};
}

/// `x Tensor`
std::optional<Advice> swapped_name_and_type(const Site& site) {
  if (!site.is_argument() || !names_a_type(site.next().word())) return std::nullopt;
  const auto type = translate_type(site.tokens, site.start + 1, true);
  if (!type || !site.tokens[type->end].is_any(",)=")) return std::nullopt;
  return Advice{
      error(codes::syntax_error, site.tokens.span(site.start, type->end),
            "expected the type first, found the name {}", quote(site.token().text))
          .rewrite(type->is_certain, fmt::format("{} {}", type->type, site.token().text))};
}

/// `Tensorx` for `Tensor x`, and PyTorch's own `Union(TensorScalar)`.
std::optional<Advice> joined_words(const Site& site) {
  const std::string_view text = site.token().text;
  const bool is_member = site.is_nested && text.ends_with("Scalar");
  if (!is_member && !(site.is_argument() && site.next().is_any(",)="))) return std::nullopt;
  std::size_t length = 0;
  for (const Word& word : known_words) {
    const bool is_likely = support::is_upper(text[0]) && word.role == Role::Type;
    if (is_likely && text.starts_with(word.text)) length = std::max(length, word.text.size());
  }
  if (length == 0 || length == text.size()) return std::nullopt;
  return Advice{unknown_type(site, site.start, site.start + 1)
                    .rewrite(false, fmt::format("{}{}{}", text.substr(0, length),
                                                is_member ? ", " : " ", text.substr(length)))};
}

/// `Foo`, `my::Foo<int>` or `Foo[int]`: the whole of a type that has no translation.
std::size_t unknown_type_end(const Tokens& tokens, std::size_t start) {
  std::size_t end = qualified_name_end(tokens, start + (tokens[start].is("const") ? 1 : 0));
  if (tokens[end].is('<')) {
    std::size_t depth = 0;
    for (std::size_t index = end; index < end + lookahead_limit && !tokens[index].is(')');
         ++index) {
      if (tokens[index].is('<')) ++depth;
      if (tokens[index].is('>') && --depth == 0) {
        end = index + 1;
        break;
      }
    }
  } else if (tokens[end].is_any("[(") && tokens[end + 1].is(TokenKind::Word) &&
             !annotation_end(tokens, end)) {
    end = group_end(tokens, end).value_or(end);
  }
  return tokens[end].is('&') ? end + 1 : end;
}

Advice on_type_word(const Site& site) {
  const Token& token = site.token();
  if (auto advice = python_parameter(site, site.start)) return std::move(*advice);
  const bool is_only_a_name = site.is_argument() && site.next().is_any(",)=");
  if (auto advice = respell(site, site.start, site.start)) {
    // In `f(tensor, dtype)` these are names, and only look like types.
    if (!is_only_a_name || token.is("void")) return std::move(*advice);
  }
  if (auto advice = swapped_name_and_type(site)) return std::move(*advice);
  if (auto advice = joined_words(site)) return std::move(*advice);
  if (token.word().is_reserved) return {unexpected(token, "a type")};
  if (is_only_a_name) {
    return {error(codes::syntax_error, token.span, "expected `Type name`, found only {}",
                  quote(token.text))};
  }
  const std::size_t end = unknown_type_end(site.tokens, site.start);
  if (end == site.start + 1 && names_a_type(token.word())) {
    return {unexpected(site.next(), "a name after the type")};
  }
  Draft draft = unknown_type(site, site.start, end);
  if (token.text.size() <= 2 && support::is_lower(token.text[0])) {
    draft.note("type variables are accepted only in the `script` dialect");
  }
  return {draft.help(std::string(common_types)), end};
}

/// `-> [Tensor, Tensor]` and `[int] dims`
std::optional<Advice> bracketed_types(const Site& site) {
  const auto end = site.token().is_any("[{") ? group_end(site.tokens, site.start) : std::nullopt;
  if (!end) return std::nullopt;
  const auto first = translate_type(site.tokens, site.start + 1, true);
  if (!first) return std::nullopt;
  Draft draft = unexpected(site.token(), "a type");
  if (first->end + 1 == *end) {
    draft.guess(fmt::format("a list is written `{}[]`", first->type),
                site.tokens.span(site.start, *end), first->type + "[]");
  } else {
    draft.safe_fix("several types go in parentheses", site.token().span, "(")
        .and_edit(site.tokens[*end - 1].span, ")");
  }
  return Advice{std::move(draft), end};
}

}  // namespace

Advice on_type(const Site& site) {
  const Token& token = site.token();
  if (token.is(TokenKind::Word)) return on_type_word(site);
  const std::string_view what = site.is_nested                   ? "a type"
                                : site.place == Place::Arguments ? "an argument"
                                                                 : "a return type";
  if (auto advice = on_stray_comma(site, what)) return std::move(*advice);
  if (auto advice = on_mark_before_type(site)) return std::move(*advice);
  if (auto advice = bracketed_types(site)) return std::move(*advice);
  if (auto advice = token.is(':') ? respell(site, site.start, site.start) : std::nullopt) {
    return std::move(*advice);
  }
  Draft draft = unexpected(token, what);
  if (token.is('/') && site.previous().is(',') && site.next().is_any(",)")) {
    draft.guess("schemas have no positional-only marker; remove it",
                site.tokens.span(site.start - 1, site.start + 1), "");
  } else if (site.previous().is(TokenKind::Arrow) && token.is(TokenKind::End)) {
    draft.help("an operator that returns nothing ends in `-> ()`");
  } else if (site.previous().is(TokenKind::Arrow) &&
             (token.is('>') || token.is(TokenKind::Arrow))) {
    draft.safe_fix("remove it", {site.previous().span.end, token.span.end}, "");
  }
  return {std::move(draft)};
}

std::optional<Advice> on_type_continuing(const Site& site) {
  if (!site.type || site.has_bad_type) return std::nullopt;
  const std::size_t first = site.tokens.index_at(site.type->span().begin);
  // Where type variables are allowed, the grammar takes `x` and `std` for types.
  std::optional<Advice> advice = python_parameter(site, first);
  if (!advice) advice = respell(site, first, site.type_end);
  if (!advice && site.start == site.type_end) advice = on_mark_after_type(site);
  if (advice) advice->resume.reset();
  return advice;
}

Advice on_open_container(const Site& site) {
  if (auto advice = respell(site, site.start - 1, site.start)) return {std::move(advice->error)};
  const Token& keyword = site.previous();
  return {unexpected(site.token(),
                     fmt::format("`(` and the types that the {} holds", quote(keyword.text)))
              .note(keyword.is("Dict") ? "for example, `Dict(str, Tensor)`"
                    : keyword.is("Union")
                        ? "for example, `Union(int, str)`"
                        : fmt::format("for example, `{}(Tensor)`", keyword.text))};
}

Advice on_container_punctuation(const Site& site, std::string_view what) {
  if (auto advice = on_type_continuing(site)) return std::move(*advice);
  const Token& token = site.token();
  Draft draft = unexpected(token, what);
  if (names_a_type(token.word())) {
    draft.guess("add `,`", site.tokens.gap_before(site.start), ",");
  } else if (token.is(TokenKind::Word)) {
    draft.note("the types inside a type's parentheses have no names");
  } else if (token.is(':')) {
    draft.safe_fix("write `,`", token.span, ",");
  }
  return {std::move(draft)};
}

Advice on_class_path(const Site& site) {
  const std::size_t end = qualified_name_end(site.tokens, site.start - 1);
  return {
      mismatch(codes::invalid_type, site.tokens.span(site.start - 1, end),
               "`__torch__.torch.classes.NAMESPACE.CLASS`", site.tokens.text(site.start - 1, end)),
      end};
}

Advice on_list_size(const Site& site) {
  if (auto advice =
          site.type_end + 1 == site.start && site.token().is(TokenKind::Word)
              ? respell(site, site.tokens.index_at(site.type->span().begin), site.type_end)
              : std::nullopt) {
    return {std::move(advice->error)};
  }
  Draft draft = unexpected(site.token(), "`]` or the size of the list");
  const bool is_name = site.token().is(TokenKind::Word) && site.next().is_any(",)=");
  if (is_name || ends_item(site.token())) {
    draft.safe_fix("add `]`", site.tokens.gap_before(site.start), "]");
  } else if (site.next().is(']') && site.token().is_any("?!")) {
    draft
        .guess("put the mark before the brackets", site.previous().span,
               fmt::format("{}[", site.token().text))
        .and_edit(site.token().span, "");
  }
  return {std::move(draft)};
}

Advice on_close_list_size(const Site& site) {
  Draft draft = unexpected(site.token(), "`]` after the size of the list");
  if (!site.token().is(TokenKind::Word)) return {std::move(draft)};
  return {draft.safe_fix("add `]`", site.tokens.gap_before(site.start), "]"), site.start};
}

}  // namespace schemacheck::grammar::advice
