// What stands between brackets: displays, comprehensions, arguments, subscripts and parameters.

#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {
namespace {

Op comprehension_of(Kind display) {
  if (display == Kind::Tuple) return Op::None;
  return display == Kind::List ? Op::List : display == Kind::Set ? Op::Set : Op::Dict;
}

}  // namespace

void Parser::display(Kind kind, Token closer) {
  const Start from = start();
  lexer_.advance();
  if (take(closer)) return finish(from, kind);
  if (kind == Kind::Tuple && at(Token::Yield)) {
    value();
    return expect(closer);
  }
  const Production item = kind == Kind::Dict ? &Parser::entry : &Parser::named_expression;
  (this->*item)();
  const auto is_entry = [](const Record& record) {
    return record.kind == Kind::Pair || record.kind == Kind::DoubleStarred;
  };
  if (kind == Kind::Dict && !is_entry(stack_.back())) kind = Kind::Set;
  if (at(Token::For) || at(Token::Async)) {
    generators();
    expect(closer);
    return finish(from, Kind::Comprehension, comprehension_of(kind));
  }
  if (kind == Kind::Tuple && take(closer)) return;
  elements(from, item, closer);
  for (std::size_t child = from.child; kind == Kind::Dict && child < stack_.size(); ++child) {
    if (!is_entry(stack_[child]) && stack_[child].kind != Kind::Error) fail();
  }
  finish(from, kind);
}

/// Those after the first, and the closing bracket.
void Parser::elements(Start from, Production item, Token closer) {
  const auto has_more = [&] { return take(Token::Comma) && !at(closer); };
  while (has_more()) {
    if (stack_.size() - from.child < max_elements) {
      (this->*item)();
      continue;
    }
    const Start rest = start();
    const Checkpoint kept = checkpoint();
    const bool is_dict =
        stack_.back().kind == Kind::Pair || stack_.back().kind == Kind::DoubleStarred;
    do {
      (this->*item)();
      drop_nodes(kept);
    } while (has_more());
    unread({rest.offset, lexer_.previous_end()});
    finish(rest, is_dict ? Kind::DoubleStarred : Kind::Starred);
  }
  expect(closer);
}

/// Of a dict or a set.
void Parser::entry() {
  const Start from = start();
  if (take(Op::Power)) {
    expression();
    return finish(from, Kind::DoubleStarred);
  }
  named_expression();
  if (!take(Token::Colon)) return;
  expression();
  finish(from, Kind::Pair);
}

void Parser::generators() {
  const Nested nested(*this);
  while (at(Token::For) || at(Token::Async)) {
    const Start from = start();
    take(Token::Async);
    expect(Token::For);
    targets();
    expect(Token::In);
    disjunction();
    while (take(Token::If)) disjunction();
    finish(from, Kind::Generator);
  }
}

/// With their parentheses. Leaves a node for each.
void Parser::arguments() {
  const Start whole = start();
  lexer_.advance();
  while (!at(Token::CloseRound)) {
    const Start from = start();
    if (take(Op::Power)) {
      expression();
      finish(from, Kind::DoubleStarred);
    } else {
      named_expression();
      if (stack_.back().kind == Kind::Name && take(Token::Equals)) {
        expression();
        finish(from, Kind::Keyword);
      } else if (from.child == whole.child && (at(Token::For) || at(Token::Async))) {
        generators();
        expect(Token::CloseRound);
        return finish(whole, Kind::Comprehension);
      }
    }
    if (!take(Token::Comma)) break;
  }
  expect(Token::CloseRound);
}

/// An index or a slice.
void Parser::subscript() {
  const Start from = start();
  const auto bound = [this] { at_expression() ? expression() : absent(); };
  at(Token::Colon) ? absent() : named_expression();
  if (!take(Token::Colon)) return;
  bound();
  take(Token::Colon) ? bound() : absent();
  finish(from, Kind::Slice);
}

/// Up to and with `closer`. Those of a lambda have no hints.
void Parser::parameters(Token closer) {
  const Start whole{start().child, lexer_.previous_end()};
  Passing passing = Passing::Positional;
  for (bool has_more = true; has_more && !at(closer); has_more = take(Token::Comma)) {
    const Start from = start();
    if (take(Op::Divide)) {
      for (std::size_t child = whole.child; child < stack_.size(); ++child) {
        stack_[child].detail = static_cast<std::uint8_t>(Passing::PositionalOnly);
      }
      continue;
    }
    const Passing own = take(Op::Multiply) ? Passing::Rest
                        : take(Op::Power)  ? Passing::KeywordRest
                                           : passing;
    if (own == Passing::Rest) passing = Passing::KeywordOnly;
    if (own == Passing::Rest && at(Token::Comma)) continue;
    name();
    closer == Token::Colon ? absent() : optional(Token::Colon, &Parser::element);
    optional(Token::Equals, &Parser::element);
    finish(from, Kind::Parameter, static_cast<std::uint8_t>(own));
  }
  finish(whole, Kind::Items);
  stack_.back().span = {whole.offset, lexer_.span().begin};
  expect(closer);
}

void Parser::type_parameters() {
  take(Token::OpenSquare) ? parameters(Token::CloseSquare) : absent();
}

}  // namespace schemacheck::syntax::python
