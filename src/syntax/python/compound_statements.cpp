#include <algorithm>

#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {
namespace {

constexpr std::size_t max_blocks = 50;

}  // namespace

/// False if none starts here.
bool Parser::compound_statement() {
  const Start from = start();
  const Token first = at(Token::Async) ? next_token() : lexer_.token();
  if (first == Token::Def || first == Token::Class || at(Op::MatrixMultiply)) {
    definition();
  } else if (first == Token::For || first == Token::While) {
    loop(from, take(Token::Async) ? Op::Async : Op::None);
  } else if (first == Token::With) {
    with_statement(from, take(Token::Async) ? Op::Async : Op::None);
  } else if (at(Token::If)) {
    if_statement();
  } else if (at(Token::Try)) {
    try_statement();
  } else {
    return lexer_.word() == "match" && match_statement();
  }
  return true;
}

/// From the colon on. One that has no statement yet is empty.
void Parser::block() {
  const std::uint32_t outer = lexer_.indent();
  expect(Token::Colon);
  if (++blocks_ > max_blocks) fail();
  const bool is_indented = take(Token::Newline);
  const Start from = start();
  if (!is_indented && !at(Token::End)) {
    simple_statements();
  } else if (lexer_.indent() > outer) {
    statements(lexer_.indent());
  }
  --blocks_;
  finish(from, Kind::Block);
}

bool Parser::take_clause(Token keyword, std::uint32_t indent) {
  return lexer_.indent() == indent && take(keyword);
}

void Parser::optional_clause(Token keyword, std::uint32_t indent) {
  take_clause(keyword, indent) ? block() : absent();
}

void Parser::if_statement() {
  const Start from = start();
  const std::uint32_t indent = lexer_.indent();
  Start arm = from;
  for (Token keyword = Token::If; take_clause(keyword, indent); keyword = Token::Elif) {
    named_expression();
    block();
    finish(arm, Kind::Arm);
    arm = start();
  }
  if (take_clause(Token::Else, indent)) {
    absent();
    block();
    finish(arm, Kind::Arm);
  }
  finish(from, Kind::If);
}

void Parser::loop(Start from, Op op) {
  const std::uint32_t indent = lexer_.indent();
  const bool is_while = take(Token::While);
  if (is_while) {
    named_expression();
  } else {
    expect(Token::For);
    targets();
    expect(Token::In);
    expressions();
  }
  block();
  optional_clause(Token::Else, indent);
  finish(from, is_while ? Kind::While : Kind::For, op);
}

void Parser::with_statement(Start from, Op op) {
  lexer_.advance();
  // A parenthesis may hold all the items, or only start the first.
  const Checkpoint before = checkpoint();
  const bool is_bracketed = take(Token::OpenRound);
  separated(&Parser::with_item);
  if (is_bracketed && !(take(Token::CloseRound) && at(Token::Colon))) {
    roll_back(before);
    separated(&Parser::with_item);
  }
  block();
  finish(from, Kind::With, op);
}

void Parser::with_item() {
  const Start from = start();
  named_expression();
  optional(Token::As, &Parser::target);
  finish(from, Kind::WithItem);
}

void Parser::try_statement() {
  const Start from = start();
  const std::uint32_t indent = lexer_.indent();
  lexer_.advance();
  block();
  const Start handlers = start();
  for (Start handler = handlers; take_clause(Token::Except, indent); handler = start()) {
    take(Op::Multiply);
    at_expression() ? expressions() : absent();
    optional(Token::As, &Parser::name);
    block();
    finish(handler, Kind::Handler);
  }
  finish(handlers, Kind::Items);
  optional_clause(Token::Else, indent);
  optional_clause(Token::Finally, indent);
  finish(from, Kind::Try);
}

/// False if `match` is a name here.
bool Parser::match_statement() {
  const Start from = start();
  const Checkpoint before = checkpoint();
  lexer_.advance();
  bare_tuple(&Parser::named_expression);
  if (!take(Token::Colon) || !take(Token::Newline)) {
    roll_back(before);
    return false;
  }
  const std::uint32_t indent = lexer_.indent();
  while (indent > before.lexer.indent() && lexer_.indent() == indent && lexer_.word() == "case") {
    match_case();
  }
  finish(from, Kind::Match);
  return true;
}

void Parser::match_case() {
  const Start from = start();
  lexer_.advance();
  is_in_pattern_ = true;
  expressions();
  is_in_pattern_ = false;
  optional(Token::If, &Parser::named_expression);
  block();
  finish(from, Kind::Case);
}

/// A function or a class.
void Parser::definition() {
  const Start from = start();
  while (take(Op::MatrixMultiply)) {
    named_expression();
    expect(Token::Newline);
  }
  finish(from, Kind::Items);
  const Op op = take(Token::Async) ? Op::Async : Op::None;
  const bool is_class = take(Token::Class);
  if (!is_class) expect(Token::Def);
  name();
  type_parameters();
  if (is_class) {
    const Start bases = start();
    if (at(Token::OpenRound)) arguments();
    finish(bases, Kind::Items);
    block();
  } else {
    expect(Token::OpenRound);
    parameters(Token::CloseRound);
    optional(Token::Arrow, &Parser::expression);
    block();
    std::swap(stack_.back(), stack_[stack_.size() - 2]);
  }
  if (failure_) return;
  // The decorators and the type parameters go last.
  const auto first = stack_.begin() + from.child;
  std::swap(first[0], first[1]);
  std::rotate(first + 1, first + 3, stack_.end());
  finish(from, is_class ? Kind::Class : Kind::Def, op);
}

}  // namespace schemacheck::syntax::python
