#include "registration/cpp/cursor.hpp"

#include <algorithm>
#include <utility>

namespace schemacheck::registration::cpp {
namespace {

constexpr std::size_t most_group_tokens = 65536;
constexpr std::size_t most_statement_tokens = 256;
constexpr std::size_t most_arms_in_a_call = 8;

}  // namespace

Token Cursor::next() {
  const Token token = stream_.next();
  if (token.is_edge()) {
    cross(token);
    return token;
  }
  if (statement_.size() == most_statement_tokens) {
    statement_.erase(statement_.begin(), statement_.begin() + most_statement_tokens / 2);
  }
  statement_.push_back(token);
  if (token.is_any({";", "{", "}"})) statement_.clear();
  if (token.is("{")) ++nesting_.depth;
  if (token.is("}") && nesting_.depth > 0) {
    --nesting_.depth;
    while (scopes_[nesting_.scope].depth > nesting_.depth)
      nesting_.scope = parent_of(nesting_.scope);
  }
  return token;
}

bool Cursor::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  next();
  return true;
}

void Cursor::cross(const Token& edge) {
  if (edge.kind == TokenKind::If) return forks_.push_back({nesting_});
  if (forks_.empty()) return;
  Fork& fork = forks_.back();
  if (!fork.after_first_arm) fork.after_first_arm = nesting_;
  nesting_ = edge.kind == TokenKind::Else ? fork.at_start : *fork.after_first_arm;
  if (edge.kind == TokenKind::EndIf) forks_.pop_back();
}

Group Cursor::take_parenthesised() {
  Group group;
  const std::uint32_t brace_depth = nesting_.depth;
  int depth = 1;
  std::vector<int> depth_at_forks;
  while (group.tokens.size() < most_group_tokens) {
    const Token& ahead = peek();
    const bool ends_statement = nesting_.depth <= brace_depth && ahead.is_any({";", "}"});
    const bool leaves_arm = ahead.kind == TokenKind::Else && depth_at_forks.empty();
    if (ahead.kind == TokenKind::End || ends_statement || leaves_arm) break;
    const Token token = next();
    if (token.kind == TokenKind::If) depth_at_forks.push_back(depth);
    if (token.kind == TokenKind::Else) depth = depth_at_forks.back();
    if (token.kind == TokenKind::EndIf && depth_at_forks.empty()) continue;
    if (token.kind == TokenKind::EndIf) depth_at_forks.pop_back();
    depth += int{token.is("(")} - int{token.is(")")};
    group.is_closed = depth == 0;
    if (group.is_closed) break;
    group.tokens.push_back(token);
  }
  return group;
}

Cursor::ScopeId Cursor::open_scope() {
  scopes_.push_back({nesting_.scope, nesting_.depth});
  return nesting_.scope = static_cast<ScopeId>(scopes_.size() - 1);
}

std::vector<std::vector<Token>> split_by_arm(Tokens tokens) {
  std::vector<std::size_t> edges;
  std::size_t conditionals = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_edge()) edges.push_back(i);
    if (tokens[i].kind == TokenKind::If) ++conditionals;
  }
  const auto is_template = [](const Token& token) { return token.text.starts_with("{%"); };
  if (conditionals != 1 || std::any_of(tokens.begin(), tokens.end(), is_template) ||
      edges.size() > most_arms_in_a_call + 1) {
    return {{tokens.begin(), tokens.end()}};
  }
  const bool is_ended = tokens[edges.back()].kind == TokenKind::EndIf;
  const Tokens tail = is_ended ? tokens.subspan(edges.back() + 1) : Tokens();
  if (!is_ended) edges.push_back(tokens.size());
  std::vector<std::vector<Token>> variants;
  const auto add = [&](Tokens arm) {
    std::vector<Token> variant(tokens.begin(), tokens.begin() + std::ptrdiff_t(edges.front()));
    variant.insert(variant.end(), arm.begin(), arm.end());
    variant.insert(variant.end(), tail.begin(), tail.end());
    variants.push_back(std::move(variant));
  };
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    add(tokens.subspan(edges[i] + 1, edges[i + 1] - edges[i] - 1));
  }
  // After a chain of `#elif`s, the case that none holds is seldom meant to build.
  if (is_ended && edges.size() == 2) add({});
  return variants;
}

}  // namespace schemacheck::registration::cpp
