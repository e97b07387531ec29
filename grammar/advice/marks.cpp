// Advice on alias annotations, and on `?`, `!` and `[]` in the wrong place.

#include <vector>

#include <fmt/ranges.h>

#include "grammar/advice/advice.hpp"

namespace schemacheck::grammar::advice {
namespace {

/// What an annotation seems to mean, whatever the order of its parts.
struct LooseAnnotation {
  std::vector<std::string_view> before;
  std::vector<std::string_view> after;
  bool is_write = false;
  bool is_fresh = false;  // PyTorch prints a bare `!` as `($0! -> )`
  bool is_certain = true;
  std::size_t end = 0;  // its `)`, or the first token that does not belong

  [[nodiscard]] std::string text() {
    if (is_fresh || (before.empty() && after.empty())) return is_write ? "!" : "";
    if (before.empty()) before.swap(after);
    // No name may follow the wildcard.
    for (auto* sets : {&before, &after}) {
      if (std::erase(*sets, "*") != 0) sets->emplace_back("*");
    }
    return fmt::format("({}{}{}{})", fmt::join(before, "|"), is_write ? "!" : "",
                       after.empty() ? "" : " -> ", fmt::join(after, "|"));
  }
};

LooseAnnotation read_loosely(const Tokens& tokens, std::size_t first) {
  LooseAnnotation loose;
  auto* sets = &loose.before;
  for (loose.end = first; loose.end < first + lookahead_limit / 4; ++loose.end) {
    const Token& token = tokens[loose.end];
    if ((token.is_identifier() && !names_a_type(token.word())) || token.is('*')) {
      sets->push_back(token.text);
    } else if (token.is('!')) {
      loose.is_write = true;
    } else if (token.is(TokenKind::Arrow)) {
      sets = &loose.after;
    } else if (token.is('$') && tokens[loose.end + 1].is(TokenKind::Number)) {
      loose.is_fresh = true;
      ++loose.end;
    } else if (token.is(',')) {
      loose.is_certain = false;
    } else if (!token.is('|')) {
      break;
    }
  }
  return loose;
}

std::optional<std::size_t> mark_end(const Tokens& tokens, std::size_t index) {
  if (tokens[index].is('?')) return index + 1;
  if (tokens[index].is('[')) {
    const std::size_t close = index + (tokens[index + 1].is(TokenKind::Number) ? 2 : 1);
    return tokens[close].is(']') ? std::optional(close + 1) : std::nullopt;
  }
  return annotation_end(tokens, index);
}

std::size_t marks_end(const Tokens& tokens, std::size_t first) {
  std::size_t end = first;
  while (end < first + lookahead_limit) {
    const std::optional<std::size_t> next = mark_end(tokens, end);
    if (!next) break;
    end = *next;
  }
  return end;
}

/// An annotation goes before the `?` that ends a type.
Span place_for_annotation(const Tokens& tokens, std::size_t type_end) {
  while (tokens[type_end - 1].is('?')) --type_end;
  return tokens.gap_before(type_end);
}

/// Removing a mark must not join the words around it.
std::string_view filler(const Tokens& tokens, std::size_t end) {
  return tokens[end].is(TokenKind::Word) && tokens.touches_previous(end) ? " " : "";
}

/// The start of the annotation that ends just before `end`, if there is one.
std::optional<std::size_t> annotation_before(const Tokens& tokens, std::size_t end) {
  for (std::size_t length = 1; length < std::min(end, lookahead_limit / 4); ++length) {
    if (annotation_end(tokens, end - length) == end) return end - length;
  }
  return std::nullopt;
}

bool takes_annotation(Type type) {
  while (type.kind() == TypeKind::Optional) type = type.elements()[0];
  const TypeKind kind = type.kind();
  return kind != TypeKind::Tuple && kind != TypeKind::Future && kind != TypeKind::RRef &&
         kind != TypeKind::Await && kind != TypeKind::Class;
}

Advice on_late_annotation(const Site& site, std::size_t end) {
  const Tokens& tokens = site.tokens;
  const Span span = tokens.span(site.start, end);
  const std::string_view mark = tokens.text(site.start, end);
  if (!takes_annotation(*site.type)) {
    return {error(codes::invalid_annotation, span, "{} cannot have an alias annotation",
                  quote(site.type->spelling()))
                .guess("remove it", span, filler(tokens, end))};
  }
  const Span place = place_for_annotation(tokens, site.start);
  const std::size_t marked_end = tokens.index_at(place.begin);
  const std::optional<std::size_t> earlier = annotation_before(tokens, marked_end);
  if (earlier || marked_end == site.start) {
    Draft draft = error(codes::invalid_annotation, span,
                        "expected one annotation, found a second: {}", quote(mark));
    if (!earlier) return {std::move(draft)};  // the first is malformed, and has its own error
    const bool is_earlier_bare = tokens[*earlier].is('!');
    LooseAnnotation merged = read_loosely(tokens, is_earlier_bare ? site.start + 1 : *earlier + 1);
    if (is_earlier_bare && mark == "!") merged = {};
    if (!is_earlier_bare && mark != "!")
      return {draft.guess("remove it", span, filler(tokens, end))};
    merged.is_write = true;
    const std::string text = merged.text();
    return {draft.safe_fix(quote_between({"write "}, text), tokens.span(*earlier, marked_end), text)
                .and_edit(span, filler(tokens, end))};
  }
  return {error(codes::invalid_annotation, span, "the annotation {} must come before the `?`",
                quote(mark))
              .safe_fix(fmt::format("write `{}?`", mark), place, mark)
              .and_edit(span, filler(tokens, end))};
}

}  // namespace

std::optional<std::size_t> annotation_end(const Tokens& tokens, std::size_t index) {
  if (tokens[index].is('!')) return index + 1;
  if (!tokens[index].is('(')) return std::nullopt;
  const LooseAnnotation loose = read_loosely(tokens, index + 1);
  if (!tokens[loose.end].is(')') || loose.before.empty() || !loose.is_certain) return std::nullopt;
  return loose.end + 1;
}

Advice on_annotation(const Site& site) {
  const Tokens& tokens = site.tokens;
  const Token& culprit = tokens[site.stuck];
  const Token& previous = tokens[site.stuck - 1];
  const bool wants_set = previous.is_any("(|") || previous.is(TokenKind::Arrow);
  if (wants_set && culprit.word().is_reserved && tokens[site.stuck + 1].is_any("!)|")) {
    return {reserved_word(culprit, "the name of an alias set")};
  }
  Draft draft =
      unexpected(culprit, wants_set ? "the name of an alias set" : "`)` to close the annotation",
                 codes::invalid_annotation);
  // In `Tensor(a! x, int y)` the annotation was never closed.
  const bool is_name =
      culprit.is_identifier() && !previous.is_any("*|") && !wants_set &&
      (tokens[site.stuck + 1].is_any(",=") ||
       (tokens[site.stuck + 1].is(')') && !tokens[site.stuck + 2].is_identifier()));
  if (is_name || (!wants_set && (culprit.is_any("?[") || culprit.is(TokenKind::End)))) {
    return {draft.safe_fix("add `)`", tokens.gap_before(site.stuck), ")"), site.stuck};
  }
  LooseAnnotation loose = read_loosely(tokens, site.start);
  if (!tokens[loose.end].is(')')) {
    return {draft.note("an annotation is `(a)`, `(a!)`, `(a -> *)` or a bare `!`")};
  }
  const Span whole = tokens.span(site.start - 1, loose.end + 1);
  if (loose.is_fresh) {
    draft = error(codes::invalid_annotation, whole,
                  "{} is how PyTorch prints `!`, but it cannot read it",
                  quote(tokens.text(site.start - 1, loose.end + 1)));
  }
  const std::string text = loose.text();
  return {draft.repair(loose.is_certain,
                       text.empty() ? "remove the parentheses" : quote_between({"write "}, text),
                       whole, text.empty() ? filler(tokens, loose.end + 1) : text),
          loose.end + 1};
}

std::optional<Advice> on_mark_before_type(const Site& site) {
  const std::size_t end = marks_end(site.tokens, site.start);
  if (end == site.start || site.tokens[end].word().role != Role::Type) return std::nullopt;
  const std::string_view marks = site.tokens.text(site.start, end);
  const Token& type = site.tokens[end];
  return Advice{
      mismatch(codes::syntax_error, site.tokens.span(site.start, end), "the type first", marks)
          .safe_fix(fmt::format("write `{}{}`", type.text, marks),
                    site.tokens.span(site.start, end + 1), fmt::format("{}{}", type.text, marks)),
      end + 1};
}

std::optional<Advice> on_mark_after_type(const Site& site) {
  if (const auto end = annotation_end(site.tokens, site.start))
    return on_late_annotation(site, *end);
  const std::size_t end = mark_end(site.tokens, site.start).value_or(site.start);
  if (end == site.start) return std::nullopt;
  const Span span = site.tokens.span(site.start, end);
  if (site.token().is('?')) {
    return Advice{error(codes::invalid_type, span, "a list with a size takes one `?` at most")
                      .safe_fix("remove it", span, filler(site.tokens, end))};
  }
  Draft draft =
      error(codes::invalid_type, span, "only the outermost list of a type can have a size");
  // The size to drop is the one inside: this one in a container, otherwise the one already read.
  std::size_t size = site.start + 1;
  if (!site.is_nested) {
    for (size = site.start; size > site.item && !site.tokens[size].is(TokenKind::Number);) --size;
  }
  if (site.tokens[size].is(TokenKind::Number)) {
    draft.guess("remove the inner size", site.tokens[size].span, "");
  }
  return Advice{std::move(draft)};
}

std::optional<Advice> on_mark_after_name(const Site& site) {
  const Tokens& tokens = site.tokens;
  const std::size_t end = marks_end(tokens, site.start);
  if (end == site.start || !site.type || site.start != site.type_end + 1) return std::nullopt;
  if (!ends_item(tokens[end]) && !tokens[end].is('=')) return std::nullopt;
  const std::string_view marks = tokens.text(site.start, end);
  const Span place = site.token().is_any("(!") ? place_for_annotation(tokens, site.type_end)
                                               : tokens.gap_before(site.type_end);
  return Advice{error(codes::syntax_error, tokens.span(site.start, end),
                      "{} belongs to the type, not to the name", quote(marks))
                    .repair(!site.has_bad_type, "move it before the name", place, marks)
                    .and_edit({site.previous().span.end, tokens[end - 1].span.end}, "")};
}

}  // namespace schemacheck::grammar::advice
