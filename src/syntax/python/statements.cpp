#include <algorithm>

#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {

/// Leaves a node for each statement, up to a line that is indented less.
void Parser::statements(std::uint32_t indent) {
  while (!at(Token::End) && lexer_.indent() >= indent) {
    const Checkpoint before = checkpoint();
    if (lexer_.indent() > indent) fail();
    if (!compound_statement()) simple_statements();
    if (failure_) recover(before);
  }
}

/// Those of one line.
void Parser::simple_statements() {
  do {
    stop_if_full();
    simple_statement();
  } while (take(Token::Semicolon) && !at(Token::Newline) && !at(Token::End));
  if (!at(Token::End)) expect(Token::Newline);
}

void Parser::simple_statement() {
  const Start from = start();
  switch (lexer_.token()) {
    case Token::Pass: return leaf(Kind::Pass);
    case Token::Break: return leaf(Kind::Break);
    case Token::Continue: return leaf(Kind::Continue);
    case Token::Import: return import_statement();
    case Token::From: return import_from();
    default: break;
  }
  if (take(Token::Return)) {
    at_expression() ? expressions() : absent();
    finish(from, Kind::Return);
  } else if (take(Token::Raise)) {
    at_expression() ? expression() : absent();
    optional(Token::From, &Parser::expression);
    finish(from, Kind::Raise);
  } else if (take(Token::Assert)) {
    expression();
    optional(Token::Comma, &Parser::expression);
    finish(from, Kind::Assert);
  } else if (take(Token::Del)) {
    separated(&Parser::target);
    finish(from, Kind::Delete);
  } else if (const bool is_global = take(Token::Global); is_global || take(Token::Nonlocal)) {
    separated(&Parser::name);
    finish(from, is_global ? Kind::Global : Kind::Nonlocal);
  } else if (lexer_.word() == "type" && next_token() == Token::Name) {
    lexer_.advance();
    name();
    type_parameters();
    expect(Token::Equals);
    expression();
    finish(from, Kind::TypeAlias);
  } else {
    assignment();
  }
}

/// Or an expression alone.
void Parser::assignment() {
  const Start from = start();
  value();
  if (at(Token::Equals)) {
    while (take(Token::Equals)) value();
    finish(from, Kind::Assign);
  } else if (take(Token::Colon)) {
    expression();
    optional(Token::Equals, &Parser::value);
    finish(from, Kind::Annotated);
  } else if (const Op op = lexer_.op(); take(Token::Augment)) {
    value();
    finish(from, Kind::Augmented, op);
  } else {
    finish(from, Kind::Expression);
  }
}

void Parser::import_statement() {
  const Start from = start();
  lexer_.advance();
  separated(&Parser::alias);
  finish(from, Kind::Import);
}

void Parser::import_from() {
  const Start from = start();
  lexer_.advance();
  const Start module = start();
  unsigned level = 0;
  for (; at(Token::Dot) || at(Token::Ellipsis); lexer_.advance()) level += lexer_.span().size();
  if (level == 0 || at(Token::Name)) dotted_name();
  finish(module, Kind::Path, static_cast<std::uint8_t>(std::min(level, 255U)));
  expect(Token::Import);
  if (const Start star = start(); take(Op::Multiply)) {
    finish(star, Kind::Path);
    absent();
    finish(star, Kind::Alias);
  } else {
    const bool is_bracketed = take(Token::OpenRound);
    separated(&Parser::alias);
    if (is_bracketed) expect(Token::CloseRound);
  }
  finish(from, Kind::ImportFrom);
}

/// Leaves a node for each name.
void Parser::dotted_name() {
  do {
    name();
  } while (take(Token::Dot));
}

void Parser::alias() {
  const Start from = start();
  dotted_name();
  finish(from, Kind::Path);
  optional(Token::As, &Parser::name);
  finish(from, Kind::Alias);
}

/// Leaves a node for each item. A comma may follow the last.
void Parser::separated(Production item) {
  do {
    (this->*item)();
  } while (take(Token::Comma) && at_expression());
}

}  // namespace schemacheck::syntax::python
