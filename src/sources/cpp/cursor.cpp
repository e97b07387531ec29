#include "sources/cpp/cursor.hpp"

#include <utility>

namespace schemacheck::sources::cpp {
namespace {

constexpr std::size_t most_group_tokens = 65536;
constexpr std::size_t usual_block_tokens = 512;
constexpr std::size_t most_arms_in_a_call = 8;

}  // namespace

const Token& Cursor::peek() {
  if (!pushed_.empty()) return pushed_.back();
  if (!peeked_) peeked_ = stream_.next();
  return *peeked_;
}

Token Cursor::next() {
  const Token token = peek();
  if (pushed_.empty()) {
    peeked_.reset();
    offset_ = token.span.end;
  } else {
    pushed_.pop_back();
  }
  if (token.is_edge()) {
    cross(token);
    return token;
  }
  before_latest_ = std::exchange(latest_, token);
  if (token.is("{")) ++place_.depth;
  if (token.is("}") && place_.depth > 0) {
    --place_.depth;
    while (scopes_[place_.scope].depth > place_.depth) place_.scope = parent_of(place_.scope);
  }
  return token;
}

bool Cursor::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  next();
  return true;
}

void Cursor::cross(const Token& edge) {
  if (edge.kind == TokenKind::If) {
    forks_.push_back({place_});
    branches_.push_back(stream_.latest_arm());
    return;
  }
  Fork& fork = forks_.back();
  if (!fork.after_first_arm) fork.after_first_arm = place_;
  if (edge.kind == TokenKind::Else) {
    place_ = fork.at_start;
    branches_.back() = stream_.latest_arm();
  } else {
    place_ = *fork.after_first_arm;
    forks_.pop_back();
    branches_.pop_back();
  }
}

Group Cursor::take_parenthesised() {
  Group group;
  const std::uint32_t brace_depth = place_.depth;
  int depth = 1;
  std::vector<int> depth_at_forks;
  while (group.tokens.size() < most_group_tokens) {
    const Token& ahead = peek();
    const bool ends_statement = place_.depth <= brace_depth && ahead.is_any({";", "}"});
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

Group Cursor::take_block(std::size_t limit) {
  Group group;
  group.tokens.reserve(std::min(limit, usual_block_tokens));
  const std::uint32_t inside = place_.depth;
  for (Token token = next(); token.kind != TokenKind::End; token = next()) {
    group.is_closed = place_.depth < inside;
    if (group.is_closed) break;
    if (group.tokens.size() >= limit) continue;
    if (!token.is_edge()) group.tokens.push_back(token);
    if (pushed_.empty()) stream_.append_plain(group.tokens, limit);
  }
  return group;
}

void Cursor::skip_block() {
  stream_.skim_until(std::string_view::npos);
  take_block(0);
  stream_.skim_until(0);
}

void Cursor::replace_latest(Tokens tokens, const Token& before) {
  latest_ = before;
  for (auto token = tokens.rbegin(); token != tokens.rend(); ++token) {
    pushed_.push_back(*token);
    if (token->is_edge()) pushed_.back().kind = TokenKind::Opaque;  // it has been crossed already
  }
}

Cursor::ScopeId Cursor::open_scope() {
  scopes_.push_back({place_.scope, place_.depth});
  return place_.scope = static_cast<ScopeId>(scopes_.size() - 1);
}

std::vector<std::vector<Token>> split_by_arm(Tokens tokens) {
  std::vector<std::size_t> edges;
  std::size_t conditionals = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is_edge()) edges.push_back(i);
    if (tokens[i].kind == TokenKind::If) ++conditionals;
  }
  const auto is_template = [](const Token& token) { return token.kind == TokenKind::Template; };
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

}  // namespace schemacheck::sources::cpp
