#include "syntax/cpp/body/brackets.hpp"

#include <algorithm>
#include <cstddef>

namespace schemacheck::syntax::cpp::body {
namespace {

bool ends_statement(const Token& token) { return token.is_edge() || token.is_any({";", "{", "}"}); }

/// For each edge, whether its conditional begins or ends inside a statement.
std::vector<bool> inner_edges(Tokens tokens) {
  struct Open {
    std::vector<std::size_t> edges;
    bool is_inner = false;
  };
  std::vector<bool> inner(tokens.size(), true);
  std::vector<Open> open;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].is_edge()) continue;
    const bool starts = tokens[at].kind == TokenKind::If;
    if (starts) open.emplace_back();
    if (open.empty()) continue;
    Open& conditional = open.back();
    conditional.edges.push_back(at);
    conditional.is_inner |= !ends_statement(tokens[at - 1]) && !(starts && tokens[at - 1].is(":"));
    conditional.is_inner |= tokens[at + 1].is_any({"else", ")", ","});
    if (tokens[at].kind != TokenKind::EndIf) continue;
    for (const std::size_t edge : conditional.edges) inner[edge] = conditional.is_inner;
    open.pop_back();
  }
  return inner;
}

bool may_open_arguments(Tokens tokens, std::size_t at) {
  if (!tokens[at].is("<") || at == 0) return false;
  return (tokens[at - 1].is_word() || (at >= 3 && tokens[at - 3].is("operator"))) &&
         !(at + 1 < tokens.size() && tokens[at + 1].is("<"));
}

}  // namespace

bool flatten_inner_conditionals(std::vector<Token>& tokens) {
  if (std::ranges::none_of(tokens, &Token::is_edge)) return false;
  const std::vector<bool> inner = inner_edges(tokens);
  std::size_t kept = 0;
  std::size_t dropping = 0;  // the conditionals that are open since an inner `#else`
  bool has_dropped = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const TokenKind kind = tokens[at].kind;
    if (dropping > 0) {
      if (kind == TokenKind::If) ++dropping;
      if (kind == TokenKind::EndIf) --dropping;
    } else if (!tokens[at].is_edge() || !inner[at]) {
      tokens[kept++] = tokens[at];
    } else if (kind == TokenKind::Else) {
      dropping = 1;
      has_dropped = true;
    }
  }
  tokens.resize(kept);
  return has_dropped;
}

std::vector<std::uint32_t> partners_of(Tokens tokens) {
  std::vector<std::uint32_t> partners(tokens.size());
  std::vector<std::uint32_t> open;
  const auto is_in_angles = [&] { return !open.empty() && tokens[open.back()].is("<"); };
  const auto close = [&](std::uint32_t at) {
    if (open.empty()) return;
    partners[open.back()] = at;
    open.pop_back();
  };
  for (std::uint32_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind != TokenKind::Punctuator && !token.is_edge()) continue;
    const bool ends = token.nesting() < 0 || (token.is_edge() && token.kind != TokenKind::If);
    if (ends || token.is_any({";", "="})) {
      while (is_in_angles()) open.pop_back();
    }
    if (ends || (token.is(">") && is_in_angles())) close(at);
    if (token.nesting() > 0 || (token.is_edge() && token.kind != TokenKind::EndIf) ||
        may_open_arguments(tokens, at)) {
      open.push_back(at);
    }
  }
  return partners;
}

}  // namespace schemacheck::syntax::cpp::body
