#include "syntax/cpp/body/parser.hpp"
#include "syntax/cpp/body/words.hpp"

namespace schemacheck::syntax::cpp::body {
namespace {

bool is_shift(const Token& token, const Token& next) {
  return token.is_any({"<", ">"}) && next.is(token.text);
}

/// 0 for what is no binary operator.
int precedence_of(const Token& token, const Token& next) {
  if (token.is_any({")", ",", ";", "]"})) return 0;
  if (token.is_any({"*", "/", "%"})) return 10;
  if (token.is_any({"+", "-"})) return 9;
  if (is_shift(token, next)) return 8;
  if (token.is_any({"<", ">", "<=", ">=", "<=>"})) return 7;
  if (token.is_any({"==", "!="})) return 6;
  if (token.is_any({"&", "^", "|"})) return token.is("&") ? 5 : token.is("^") ? 4 : 3;
  if (token.is_any({"&&", "and"})) return 2;
  return token.is_any({"||", "or"}) ? 1 : 0;
}

bool is_assignment(const Token& token) {
  return token.is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}

}  // namespace

Parser::List Parser::arguments(List all) {
  while (!at_end()) {
    if (!accept(",")) all.push_back(argument());
  }
  return all;
}

/// Everything up to the next comma or semicolon, and at least one token.
NodeId Parser::argument() {
  const Token& first = peek();
  if (first.is(".") && peek(1).is_word() && peek(2).is("=")) {
    const Token& designator = peek(1);
    position_ += 3;
    return add(Kind::Designated, designator, {assignment()});
  }
  List pieces;
  do {
    const std::size_t start = position_;
    pieces.push_back(starts_statement(peek()) ? statement() : assignment());
    if (position_ == start) skip();
    if (accept("...")) pieces.back() = add(Kind::Pack, first, {pieces.back()});
    if (pieces.size() == 1 && (at_end() || peek().is_any({",", ";"}))) return pieces[0];
  } while (!at_end() && !peek().is_any({",", ";"}));
  return add(Kind::Unknown, first, pieces);
}

NodeId Parser::expression() {
  const Token& first = peek();
  const NodeId only = assignment();
  if (!peek().is(",")) return only;
  List parts{only};
  while (accept(",")) parts.push_back(assignment());
  return add(Kind::Sequence, first, parts);
}

NodeId Parser::assignment() {
  return nested([&] {
    const NodeId left = binary(1);
    const Token& token = peek();
    if (is_assignment(token)) {
      take();
      return add(Kind::Assignment, token, {left, assignment()});
    }
    if (!accept("?")) return left;
    const NodeId chosen = expression();
    accept(":");
    return add(Kind::Conditional, token, {left, chosen, assignment()});
  });
}

NodeId Parser::binary(int least_precedence) {
  NodeId left = unary();
  while (true) {
    const int precedence = precedence_of(peek(), peek(1));
    if (precedence < least_precedence) return left;
    const Tokens spelling = between(position_, position_ + (is_shift(peek(), peek(1)) ? 2 : 1));
    position_ += spelling.size();
    const List operands{left, binary(precedence + 1)};
    left = add({.kind = Kind::Binary, .token = spelling.data(), .spelling = spelling}, operands);
  }
}

NodeId Parser::unary() {
  const Token& token = peek();
  const auto operand = [&] { return nested([&] { return unary(); }); };
  if (token.is_any({"*", "&", "!", "not", "-", "+", "~", "++", "--", "new", "delete"})) {
    take();
    return add(Kind::Unary, token, {operand()});
  }
  if (accept("throw")) return add(Kind::Throw, token, {assignment()});
  if (const std::optional<NodeId> converted = token.is("(") ? c_style_cast() : std::nullopt) {
    return *converted;
  }
  return postfix(primary());
}

NodeId Parser::postfix(NodeId operand) {
  while (true) {
    skip_launch_configuration();
    const Token& token = peek();
    const Node& before = tree_.nodes[operand];
    if (token.is_any({"(", "["}) ||
        (token.is("{") && before.kind == Kind::Name && !variables_.contains(before.token->text))) {
      const Kind kind = token.is("(")   ? Kind::Call
                        : token.is("[") ? Kind::Subscript
                                        : Kind::Construct;
      const Token& head = *before.token;
      operand = add(kind, head, inside([&] { return arguments({operand}); }));
    } else if (token.is_any({".", "->"}) && peek(1).is_word()) {
      operand = member(operand);
    } else if (token.is_any({"++", "--"})) {
      operand = add(Kind::Postfix, take(), {operand});
    } else {
      return operand;
    }
  }
}

NodeId Parser::member(NodeId object) {
  const Token& access = take();
  if (access.is("->")) object = add(Kind::Unary, access, {object});
  const bool is_template = accept("template");
  if (peek().is("operator") && peek(1).is("(")) {
    position_ = after(position_ + 1);
    if (peek().is("<") && partner(position_) < end_) position_ = partner(position_) + 1;
    return object;
  }
  const Token& name = take();
  const std::size_t start = position_;
  if (peek().is("<") && partner(position_) < end_ && at(partner(position_) + 1).is("(") &&
      (is_template || opens_template_arguments(position_))) {
    position_ = partner(position_) + 1;
  }
  return add({.kind = Kind::Member, .token = &name, .spelling = between(start, position_)},
             std::span(&object, 1));
}

void Parser::skip_launch_configuration() {
  const auto has_three = [&](std::string_view angle) {
    return peek().is(angle) && peek(1).is(angle) && peek(2).is(angle);
  };
  if (!has_three("<")) return;
  while (!at_end() && !peek().is(";") && !(has_three(">") && peek(3).is("("))) skip();
  if (has_three(">")) position_ += 3;
}

}  // namespace schemacheck::syntax::cpp::body
