#include "support/word_map.hpp"
#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {
namespace {

/// 0 for an operator that is not left-associative.
constexpr int precedence(Op op) {
  switch (op) {
    case Op::BitOr: return 1;
    case Op::BitXor: return 2;
    case Op::BitAnd: return 3;
    case Op::ShiftLeft:
    case Op::ShiftRight: return 4;
    case Op::Add:
    case Op::Subtract: return 5;
    case Op::Multiply:
    case Op::MatrixMultiply:
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Modulo: return 6;
    default: return 0;
  }
}

}  // namespace

bool Parser::at_expression() const {
  switch (lexer_.token()) {
    case Token::Name:
    case Token::Number:
    case Token::String:
    case Token::FormatStart:
    case Token::OpenRound:
    case Token::OpenSquare:
    case Token::OpenCurly:
    case Token::Ellipsis:
    case Token::Tilde:
    case Token::False:
    case Token::None:
    case Token::True:
    case Token::Await:
    case Token::Lambda:
    case Token::Not: return true;
    default: return at(Op::Add) || at(Op::Subtract) || at(Op::Multiply);
  }
}

void Parser::name() {
  if (!at(Token::Name)) fail();
  const support::ShortHash hash = support::short_hash_of(lexer_.word());
  leaf(Kind::Name);
  stack_.back().first_child = hash;
}

/// One element, or a tuple without parentheses.
void Parser::bare_tuple(Production item) {
  const Start from = start();
  (this->*item)();
  if (!at(Token::Comma)) return;
  while (take(Token::Comma) && at_expression()) (this->*item)();
  finish(from, Kind::Tuple);
}

/// What may stand on the right of an assignment.
void Parser::value() {
  const Start from = start();
  if (!take(Token::Yield)) return expressions();
  if (take(Token::From) || at_expression()) {
    expressions();
  } else {
    absent();
  }
  finish(from, Kind::Yield);
}

/// Stops before `in`.
void Parser::target() {
  const Start from = start();
  const bool is_starred = take(Op::Multiply);
  binary(1);
  if (is_starred) finish(from, Kind::Starred);
}

void Parser::element() {
  const Start from = start();
  const bool is_starred = take(Op::Multiply);
  expression();
  if (is_starred) finish(from, Kind::Starred);
}

/// An element, or `name := value`.
void Parser::named_expression() {
  const Start from = start();
  element();
  if (!at(Token::Walrus) || stack_.back().kind != Kind::Name) return;
  lexer_.advance();
  expression();
  finish(from, Kind::Walrus);
}

void Parser::expression() {
  const Nested nested(*this);
  if (at(Token::Lambda)) return lambda();
  // Most arguments are one token, which needs no descent through the precedences.
  if ((at(Token::Name) || at(Token::Number)) && lexer_.ends_element()) return atom();
  const Start from = start();
  disjunction();
  if (is_in_pattern_) {
    if (!take(Token::As)) return;
    name();
    std::swap(stack_[from.child], stack_.back());
    finish(from, Kind::Walrus);
  } else if (take(Token::If)) {
    disjunction();
    expect(Token::Else);
    expression();
    finish(from, Kind::Conditional);
  }
}

void Parser::lambda() {
  const Start from = start();
  lexer_.advance();
  parameters(Token::Colon);
  expression();
  finish(from, Kind::Lambda);
}

void Parser::disjunction() {
  const Start from = start();
  conjunction();
  if (!at(Token::Or)) return;
  while (take(Token::Or)) conjunction();
  finish(from, Kind::Or);
}

void Parser::conjunction() {
  const Start from = start();
  inversion();
  if (!at(Token::And)) return;
  while (take(Token::And)) inversion();
  finish(from, Kind::And);
}

/// `not x`, or a comparison.
void Parser::inversion() {
  const Start from = start();
  if (take(Token::Not)) {
    const Nested nested(*this);
    inversion();
    return finish(from, Kind::Unary, Op::Not);
  }
  binary(1);
  Op whole = Op::None;
  for (Op op = comparison_operator(); op != Op::None; op = comparison_operator()) {
    whole = whole == Op::None ? op : Op::Chain;
    binary(1);
  }
  if (whole != Op::None) finish(from, Kind::Compare, whole);
}

Op Parser::comparison_operator() {
  if (const Op op = lexer_.op(); op >= Op::Equal && take(op)) return op;
  if (take(Token::In)) return Op::In;
  if (take(Token::Is)) return take(Token::Not) ? Op::IsNot : Op::Is;
  if (!take(Token::Not)) return Op::None;
  expect(Token::In);
  return Op::NotIn;
}

void Parser::binary(int min_precedence) {
  const Start from = start();
  factor();
  while (at(Token::Operator) && precedence(lexer_.op()) >= min_precedence) {
    const Op op = lexer_.op();
    lexer_.advance();
    binary(precedence(op) + 1);
    finish(from, Kind::Binary, op);
  }
}

/// A sign, `await` or a power.
void Parser::factor() {
  const Start from = start();
  if (at(Token::Tilde) || at(Op::Add) || at(Op::Subtract)) {
    const Op op = at(Token::Tilde) ? Op::Invert : lexer_.op();
    lexer_.advance();
    const Nested nested(*this);
    factor();
    return finish(from, Kind::Unary, op);
  }
  const bool is_awaited = take(Token::Await);
  primary();
  if (is_awaited) finish(from, Kind::Await);
  if (!take(Op::Power)) return;
  const Nested nested(*this);
  factor();
  finish(from, Kind::Binary, Op::Power);
}

void Parser::primary() {
  const Start from = start();
  atom();
  for (;;) {
    if (take(Token::Dot)) {
      name();
      finish(from, Kind::Attribute);
    } else if (at(Token::OpenRound)) {
      arguments();
      finish(from, Kind::Call);
    } else if (take(Token::OpenSquare)) {
      const Start index = start();
      subscript();
      if (at(Token::Comma) || stack_.back().kind == Kind::Starred) {
        while (take(Token::Comma) && !at(Token::CloseSquare)) subscript();
        finish(index, Kind::Tuple);
      }
      expect(Token::CloseSquare);
      finish(from, Kind::Subscript);
    } else {
      return;
    }
  }
}

void Parser::atom() {
  switch (lexer_.token()) {
    case Token::Number: return leaf(Kind::Number);
    case Token::True: return leaf(Kind::True);
    case Token::False: return leaf(Kind::False);
    case Token::None: return leaf(Kind::None);
    case Token::Ellipsis: return leaf(Kind::Ellipsis);
    case Token::String:
    case Token::FormatStart: return strings();
    case Token::OpenRound: return display(Kind::Tuple, Token::CloseRound);
    case Token::OpenSquare: return display(Kind::List, Token::CloseSquare);
    case Token::OpenCurly: return display(Kind::Dict, Token::CloseCurly);
    default: return name();
  }
}

}  // namespace schemacheck::syntax::python
