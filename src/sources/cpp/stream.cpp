#include "sources/cpp/stream.hpp"

#include <optional>
#include <utility>

namespace schemacheck::sources::cpp {
namespace {

constexpr std::size_t most_directive_tokens = 16384;

std::optional<bool> constant_condition(std::string_view directive, Tokens condition) {
  if (directive.ends_with("def")) return std::nullopt;
  if (condition.size() == 3 && condition[0].is("(")) condition = condition.subspan(1, 1);
  if (condition.size() != 1) return std::nullopt;
  if (condition[0].text == "0" || condition[0].is("false")) return false;
  if (condition[0].text == "1" || condition[0].is("true")) return true;
  return std::nullopt;
}

bool is_plain(const Token& token) {
  return token.kind != TokenKind::End && token.kind != TokenKind::Template &&
         !token.is_any({"{", "}", "#"});
}

}  // namespace

Stream::Stream(std::string_view text, std::size_t start)
    : lexer_(text, start), ahead_(lexer_.next()), macros_(text.size()) {}

Token Stream::take() { return std::exchange(ahead_, lexer_.next()); }

Token Stream::next() {
  if (queued_.kind != TokenKind::End) return std::exchange(queued_, {});
  while (ahead_.kind != TokenKind::End) {
    if (skim_limit_ > 0 && !ahead_.is("#") && !ahead_.is("}")) lexer_.skim(skim_limit_);
    const Token token = take();
    if (token.starts_line && token.is("#")) {
      Token edge = read_directive();
      edge.span = token.span;
      if (edge.is_edge()) return edge;
    } else if (is_live()) {
      return token.kind == TokenKind::Template ? read_template_statement(token) : token;
    }
  }
  return ahead_;
}

void Stream::append_plain(std::vector<Token>& tokens, std::size_t limit) {
  if (queued_.kind != TokenKind::End || !is_live()) return;
  tokens.push_back(ahead_);
  while (tokens.size() <= limit && is_plain(tokens.back())) lexer_.read(tokens.emplace_back());
  ahead_ = tokens.back();
  tokens.pop_back();
}

Token Stream::read_directive() {
  std::vector<Token> line;
  line.reserve(8);
  while (!ahead_.starts_line && ahead_.kind != TokenKind::End) {
    const Token token = take();
    if (line.size() < most_directive_tokens) line.push_back(token);
  }
  if (line.empty()) return {};
  // An overlong macro is as good as unknown.
  const bool is_cut = line.size() == most_directive_tokens && line[0].is("define");
  return apply(is_cut ? "undef" : line[0].text, Tokens(line).subspan(1));
}

/// Jinja's blocks are conditionals too.
Token Stream::read_template_statement(const Token& statement) {
  Lexer words(statement.text.substr(2));
  Token keyword = words.next();
  if (!keyword.is_word()) keyword = words.next();  // the `-` of `{%-`
  const Tokens condition(&statement, 1);
  Token edge;
  if (keyword.is_any({"if", "for", "macro"})) edge = apply("if", condition);
  if (keyword.is_any({"elif", "else"})) edge = apply(keyword.text, condition);
  if (keyword.is_any({"endif", "endfor", "endmacro"})) edge = apply("endif", {});
  if (!edge.is_edge()) return statement;
  queued_ = statement;
  edge.span = statement.span;
  return edge;
}

/// Returns the edge that the directive makes, or an `End` token.
Token Stream::apply(std::string_view directive, Tokens line) {
  if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
    open_.push_back({.is_settled = !is_live()});
    return enter_arm(directive, line);
  }
  if (!open_.empty() && (directive.starts_with("elif") || directive == "else")) {
    return enter_arm(directive, line);
  }
  if (!open_.empty() && directive == "endif") {
    const bool has_edges = open_.back().has_edges;
    open_.pop_back();
    return {.kind = has_edges ? TokenKind::EndIf : TokenKind::End};
  }
  if (is_live() && !line.empty() && (directive == "define" || directive == "undef")) {
    conditionals_.clear();
    const bool is_overridable = !open_.empty() && open_.back().undefined_name == line[0].text;
    if (directive == "define") macros_.define(line, !open_.empty(), is_overridable);
    if (directive == "undef") macros_.undefine(line[0].text);
  }
  return {};
}

Token Stream::enter_arm(std::string_view directive, Tokens condition) {
  Conditional& current = open_.back();
  const bool is_else = directive == "else";
  const std::optional<bool> constant = is_else ? true : constant_condition(directive, condition);
  current.is_live = !current.is_settled && constant != false;
  current.is_settled = current.is_settled || constant == true;
  current.undefined_name = directive == "ifndef" && !condition.empty() ? condition[0].text : "";
  if (!current.is_live || (constant && !current.has_edges)) return {};
  if (!current.has_edges) {
    current.arm = branch_for(directive, condition);
  } else if (is_else) {
    current.arm.arm ^= 1U;
  } else {
    current.arm = new_branch();
  }
  latest_arm_ = current.arm;
  const bool is_first = !std::exchange(current.has_edges, true);
  return {.kind = is_first ? TokenKind::If : TokenKind::Else};
}

Branch Stream::branch_for(std::string_view directive, Tokens condition) {
  const std::string key = (directive.ends_with("def") ? "defined " : "") + spelling_of(condition);
  const auto [entry, is_new] = conditionals_.try_emplace(key, conditional_count_);
  if (is_new) ++conditional_count_;
  return {entry->second, directive.ends_with("ndef") ? 1U : 0U};
}

}  // namespace schemacheck::sources::cpp
