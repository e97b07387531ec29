#include "syntax/cpp/scanner.hpp"

#include <algorithm>
#include <utility>

#include "support/ascii.hpp"

namespace schemacheck::syntax::cpp {
namespace {

constexpr std::uint32_t shortest_unread = 16;
constexpr unsigned deepest_inclusion = 16;
constexpr std::size_t most_inclusions = 1024;
constexpr std::size_t most_included_bytes = std::size_t{16} << 20U;

}  // namespace

Scanner::Scanner(const Unit& unit, Span range)
    : inclusions_{{&unit, Lexer(unit.own->source, range.begin), unit.own->first_from(range.begin)}},
      end_(range.end) {}

const Token& Scanner::peek() {
  if (!peeked_) peeked_ = read();
  return *peeked_;
}

Token Scanner::take_peeked() {
  const Token token = *std::exchange(peeked_, std::nullopt);
  site_ = {current_, token.span};
  return token;
}

void Scanner::seek(std::uint32_t offset) {
  Inclusion& here = inclusions_[current_];
  here.lexer.seek(offset);
  here.next_line = here.unit->own->first_from(offset);
}

const Directive* Scanner::directive_before(const Token& token) const {
  const Inclusion& here = inclusions_[current_];
  const std::vector<Directive>& lines = here.unit->own->lines;
  const bool is_reached =
      here.next_line < lines.size() && lines[here.next_line].span.begin < token.span.end;
  return is_reached ? &lines[here.next_line] : nullptr;
}

Token Scanner::read() {
  while (true) {
    Inclusion& here = inclusions_[current_];
    Token token = here.lexer.next();
    if (current_ == 0 && token.span.begin >= end_)
      return {.span = {end_, end_}, .file = token.file};
    if (const Directive* line = directive_before(token)) {
      here.lexer.seek(line->resume);
      ++here.next_line;
      if (line->edge != TokenKind::End) return {"", line->span, token.file, line->edge};
      if (line->include && follows(*line->include) && !enter(*line, *line->include)) {
        return {lost_include, line->span, token.file, TokenKind::Opaque};
      }
    } else if (token.kind == TokenKind::End && current_ != 0) {
      current_ = here.includer.inclusion;
    } else {
      return token;
    }
  }
}

bool Scanner::follows(std::uint32_t include) const {
  const Unit& unit = *inclusions_[current_].unit;
  return follows_includes_ || (is_wanted_include && is_wanted_include(unit.own->includes[include],
                                                                      unit.included(include)));
}

bool Scanner::enter(const Directive& line, std::uint32_t include) {
  const Unit* unit = inclusions_[current_].unit->included(include);
  const unsigned depth = inclusions_[current_].depth + 1;
  if (unit == nullptr || depth > deepest_inclusion || inclusions_.size() > most_inclusions) {
    return false;
  }
  for (std::uint32_t open = current_;; open = inclusions_[open].includer.inclusion) {
    if (inclusions_[open].unit == unit) return false;
    if (open == 0) break;
  }
  included_bytes_ += unit->own->source.text.size();
  if (included_bytes_ > most_included_bytes) return false;
  inclusions_.push_back({unit, Lexer(unit->own->source), 0, {current_, line.span}, depth});
  current_ = static_cast<std::uint32_t>(inclusions_.size() - 1);
  return true;
}

void Scanner::append_plain(std::vector<Token>& tokens, std::size_t most) {
  if (current_ != 0) return;
  Inclusion& here = inclusions_[0];
  const std::vector<Directive>& lines = here.unit->own->lines;
  const std::uint32_t end =
      here.next_line < lines.size() ? std::min(end_, lines[here.next_line].span.begin) : end_;
  while (tokens.size() < most) {
    const std::uint32_t start = here.lexer.position();
    Token& token = tokens.emplace_back();
    here.lexer.read_next(token);
    token.is_expanded = true;
    if (token.span.end > end || token.kind == TokenKind::End ||
        (token.is_word() && here.unit->filter.may_have(token.text))) {
      tokens.pop_back();
      return here.lexer.seek(start);
    }
  }
}

Scanner::Block Scanner::skip_block() {
  Inclusion& here = inclusions_[current_];
  Block block;
  for (int depth = 1; depth > 0;) {
    const Token token = here.lexer.next_landmark(true);
    const Directive* line = directive_before(token);
    if (line == nullptr) {
      depth = token.kind == TokenKind::End ? 0 : depth + token.nesting();
    } else if (line->edge == TokenKind::Else) {
      seek(line->endif);
    } else {
      here.lexer.seek(line->resume);
      ++here.next_line;
      if (line->edge == TokenKind::If) ++block.conditionals_entered;
      if (line->edge != TokenKind::EndIf) continue;
      block.conditionals_entered > 0 ? --block.conditionals_entered : ++block.conditionals_left;
    }
  }
  block.end = here.lexer.position();
  return block;
}

std::optional<Token> Scanner::skip_parenthesised() {
  Inclusion& here = inclusions_[current_];
  const Source& source = here.unit->own->source;
  const std::uint32_t start = here.lexer.position();
  if (!here.lexer.skip_to_partner()) return std::nullopt;
  const Span span{start, here.lexer.position()};
  const std::string_view text = span.in(source.text);
  // `(*name)` declares a pointer, and what starts with a comment may have no tokens.
  const std::string_view first =
      text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (first.size() >= shortest_unread && support::is_word_part(first[0]))
    return Token{text, span, source.file, TokenKind::Unread};
  here.lexer.seek(start);
  return std::nullopt;
}

Meaning Scanner::find_macro(std::string_view name, Site site) const {
  while (true) {
    const Inclusion& inclusion = inclusions_[site.inclusion];
    const Meaning meaning = inclusion.unit->macro_at(name, site.span.begin);
    if (meaning.macro != nullptr || site.inclusion == 0) return meaning;
    site = inclusion.includer;
  }
}

std::vector<Assumption> Scanner::assumptions_at(Site site) const {
  const Inclusion& inclusion = inclusions_[site.inclusion];
  const Directives& file = *inclusion.unit->own;
  std::vector<Assumption> own = file.arms.assumptions(file.arm_at(site.span.begin));
  if (site.inclusion == 0) return own;
  std::vector<Assumption> all = assumptions_at(inclusion.includer);
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

std::uint32_t Scanner::outermost_offset(Site site) const {
  while (site.inclusion != 0) site = inclusions_[site.inclusion].includer;
  return site.span.begin;
}

}  // namespace schemacheck::syntax::cpp
