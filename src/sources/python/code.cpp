#include "sources/python/code.hpp"

#include "sources/python/statements.hpp"

namespace schemacheck::sources::python {
namespace {

constexpr std::uint32_t max_dotted_parts = 12;
constexpr std::uint32_t max_parentheses = 16;
constexpr std::uint32_t max_decorators = 32;

}  // namespace

Tokens Arguments::named(std::string_view keyword) const {
  for (const WrittenArgument& argument : all) {
    if (argument.keyword == keyword) return argument.value;
  }
  return {};
}

Tokens Arguments::at(std::size_t position, std::string_view keyword) const {
  if (position < first_star.value_or(all.size()) && all[position].keyword.empty()) {
    return all[position].value;
  }
  return keyword.empty() ? Tokens{} : named(keyword);
}

Code::Code(std::string_view text) : text_(text), lexed_(lex(text)) {
  statements_ = read_statements(*this, lexed_.lines);
}

Span Code::span(Tokens tokens) const {
  const std::uint32_t begin = token(tokens.begin).span.begin;
  return {begin, tokens.empty() ? begin : token(tokens.end - 1).span.end};
}

Span Code::span_of(std::string_view part) const {
  const auto begin = static_cast<std::uint32_t>(part.data() - text_.data());
  return {begin, begin + static_cast<std::uint32_t>(part.size())};
}

std::vector<Tokens> Code::split(Tokens tokens, std::string_view separator) const {
  std::vector<Tokens> parts;
  parts.reserve(4);
  TokenId begin = tokens.begin;
  bool in_lambda_parameters = false;
  for (TokenId at = begin; at < tokens.end; at = after(at)) {
    if (is(at, "lambda") || is(at, ":")) in_lambda_parameters = is(at, "lambda");
    if (in_lambda_parameters || !is(at, separator)) continue;
    parts.push_back({begin, at});
    begin = at + 1;
  }
  if (begin < tokens.end) parts.push_back({begin, tokens.end});
  return parts;
}

bool Code::is_bracketed(Tokens tokens) const {
  return is(tokens.begin, TokenKind::Open) && after(tokens.begin) == tokens.end;
}

Tokens Code::without_parentheses(Tokens tokens) const {
  for (std::uint32_t i = 0; i < max_parentheses; ++i) {
    if (!is_bracketed(tokens) || !is(tokens.begin, "(") || tokens.size() == 2) break;
    tokens = inside(tokens.begin);
  }
  return tokens;
}

Tokens Code::dotted_name_ending(TokenId last) const {
  if (!is(last, TokenKind::Name)) return {};
  Tokens name{last, last + 1};
  while (is(name.begin - 1, ".") && is(name.begin - 2, TokenKind::Name) &&
         name.size() < 2 * max_dotted_parts) {
    name.begin -= 2;
  }
  return name;
}

bool Code::is_dotted_name(Tokens tokens) const {
  return !tokens.empty() && dotted_name_ending(tokens.end - 1).begin == tokens.begin;
}

Arguments Code::arguments(TokenId open) const {
  Arguments arguments;
  const Tokens content = inside(open);
  if (find(content, "for") != content.end) return {{{{}, content, content}}};
  for (const Tokens part : split(content, ",")) {
    if (is(part.begin, "*") || is(part.begin, "**")) {
      if (!arguments.first_star) arguments.first_star = arguments.all.size();
    } else if (part.size() > 2 && is(part.begin + 1, "=")) {
      arguments.all.push_back({word(part.begin), {part.begin + 2, part.end}, part});
    } else {
      arguments.all.push_back({{}, part, part});
    }
  }
  return arguments;
}

StatementId Code::statement_of(TokenId id) const {
  const auto next = std::partition_point(statements_.begin(), statements_.end(),
                                         [&](const Statement& s) { return s.tokens.begin <= id; });
  return static_cast<StatementId>(next - statements_.begin() - 1);
}

TokenId Code::defined_name(StatementId header) const {
  const TokenId first = statement(header).tokens.begin;
  return first + (is(first, "async") ? 2 : 1);
}

std::vector<Parameter> Code::parameters(StatementId function) const {
  std::vector<Parameter> parameters;
  const TokenId open = find(statement(function).tokens, "(");
  if (!opens(open, "(")) return parameters;
  bool is_positional = true;
  for (const Tokens part : split(inside(open), ",")) {
    if (is(part.begin, "*")) is_positional = false;
    if (!is(part.begin, TokenKind::Name)) continue;
    parameters.push_back({part.begin, is_positional});
    if (is(part.begin + 1, ":")) parameters.back().annotation = {part.begin + 2, find(part, "=")};
  }
  return parameters;
}

std::optional<StatementId> Code::decorated_by(TokenId callee_begin) const {
  const StatementId first = statement_of(callee_begin);
  if (statement(first).tokens.begin + 1 != callee_begin) return std::nullopt;
  for (StatementId id = first; id + 1 < statements_.size() && id < first + max_decorators; ++id) {
    if (!is(statement(id).tokens.begin, "@")) break;
    if (statement(id + 1).keyword == "def") return id + 1;
  }
  return std::nullopt;
}

}  // namespace schemacheck::sources::python
