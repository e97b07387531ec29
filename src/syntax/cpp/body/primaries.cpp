#include "syntax/cpp/body/parser.hpp"
#include "syntax/cpp/body/words.hpp"

namespace schemacheck::syntax::cpp::body {

NodeId Parser::primary() {
  const Token& token = peek();
  if (token.is("(")) return parenthesised();
  if (token.is("{")) return braces();
  if (token.is("[")) return lambda();
  if (token.is_string()) {
    const std::size_t start = position_;
    while (peek().is_string() || (peek().looks_like_macro() && peek(1).is_string())) take();
    return add(position_ == start + 1 ? Kind::Literal : Kind::Empty, token);
  }
  if (token.kind == TokenKind::Number || token.kind == TokenKind::Opaque ||
      token.kind == TokenKind::Template || token.is_any({"true", "false", "nullptr"})) {
    return add(Kind::Literal, take());
  }
  if (token.is_any({"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"})) {
    return named_cast();
  }
  if (token.is_any({"sizeof", "alignof", "typeid", "noexcept"})) {
    take();
    accept("...");
    const std::size_t start = position_;
    skip();
    const Tokens operand = Tokens(tree_.tokens).subspan(start, position_ - start);
    return add({.kind = Kind::Empty, .token = &token, .spelling = operand});
  }
  return is_name(token) || token.is("::") ? name() : add(Kind::Empty, token);
}

NodeId Parser::name() {
  accept("typename");
  const Token& first = peek();
  const std::size_t start = position_;
  position_ = after_name(start, false);
  if (position_ == start) return add(Kind::Empty, first);
  const Tokens spelling = between(start, position_);
  if (!is_arithmetic(spelling.back()) || !peek().is_any({"(", "{"})) {
    return add({.kind = Kind::Name, .token = &first, .spelling = spelling});
  }
  return cast({spelling}, {}, inside([&] { return argument(); }));
}

/// Whether the `<` at `index`, which has a partner, is no comparison.
bool Parser::opens_template_arguments(std::size_t index) const {
  const bool is_qualified = index >= 2 && at(index - 2).is_any({"::", ".", "->"});
  if (!is_qualified && variables_.contains(at(index - 1).text)) return false;
  const std::size_t next = partner(index) + 1;
  return next >= end_ || at(next).is_any({"(", "{", "::", "<", ";", ",", "?", ":", "&&", "||",
                                          "==", "!=", ".", "+", "*", "/"});
}

NodeId Parser::cast(Type type, Declarator declarator, NodeId operand) {
  declarator.is_const = type.is_const;
  return add({.kind = Kind::Cast,
              .declarator = declarator,
              .token = tree_.nodes[operand].token,
              .spelling = type.name},
             std::span(&operand, 1));
}

NodeId Parser::named_cast() {
  const Token& word = take();
  if (!peek().is("<") || !at(partner(position_) + 1).is("(")) return add(Kind::Unknown, word);
  Declarator declarator;
  const std::optional<Type> type = inside([&] {
    const std::optional<Type> found = type_at(position_);
    // The `&` of `T (&)[4]` is inside parentheses.
    const std::size_t end = found ? after_pointers(found->end, declarator) : end_;
    if (at(end).is("(")) static_cast<void>(after_pointers(end + 1, declarator));
    return found;
  });
  const NodeId operand = inside([&] { return argument(); });
  return type ? cast(*type, declarator, operand) : operand;
}

std::optional<NodeId> Parser::c_style_cast() {
  const std::optional<Type> type = type_at(position_ + 1);
  if (!type) return std::nullopt;
  Declarator declarator;
  std::size_t close = after_pointers(type->end, declarator);
  // A pointer to an array, as in `(float (*)[4])`.
  if (at(close).is("(") && at(close + 1).is("*") && at(partner(close) + 1).is("[")) {
    static_cast<void>(after_pointers(close + 1, declarator));
    for (close = partner(close) + 1; close < end_ && at(close).is("[");) close = partner(close) + 1;
  }
  if (close >= end_ || close != partner(position_)) return std::nullopt;
  const Token& next = at(close + 1);
  const bool is_surely_type = close != type->end || is_arithmetic(type->name.back());
  // `(f)(a, b)` is a call.
  const bool has_operand = is_name(next) || next.kind == TokenKind::Number ||
                           (next.is("(") && !has_at_top(close + 1, ","));
  if (!is_surely_type && !has_operand) return std::nullopt;
  position_ = close + 1;
  return cast(*type, declarator, nested([&] { return unary(); }));
}

NodeId Parser::parenthesised() {
  const Token& first = peek();
  const bool is_fold = has_at_top(position_, "...");
  List parts = inside([&] { return arguments(); });
  if (!is_fold) return parts.size() == 1 ? parts[0] : add(Kind::Sequence, first, parts);
  // A fold evaluates its pattern for each element, and its value is not followed.
  for (NodeId& part : parts) {
    if (tree_.nodes[part].kind == Kind::Pack) part = tree_.children_of(tree_.nodes[part])[0];
  }
  const NodeId pack = add(Kind::Pack, first, {add(Kind::Sequence, first, parts)});
  return add(Kind::Sequence, first,
             List{add(Kind::Braces, first, {pack}), add(Kind::Empty, first)});
}

/// A list of values, or the statements that a macro takes.
NodeId Parser::braces() {
  const Token& first = peek();
  if (first.is_shared || starts_statement(peek(1)) || has_at_top(position_, ";"))
    return statement();
  return add(Kind::Braces, first, inside([&] { return arguments(); }));
}

NodeId Parser::lambda() {
  const Token& first = peek();
  const NodeId captured = inside([&] { return captures(); });
  std::optional<NodeId> taken;
  Node node{.kind = Kind::Lambda, .token = &first};
  while (!at_end() && !peek().is_any({"{", ";", ","})) {
    position_ = after_attributes(position_);
    if (!taken && peek().is("(")) {
      taken = inside([&] { return parameters(); });
    } else if (peek().is("<") && !taken) {
      while (!at_end() && !peek().is_any({"(", "{", ";"})) skip();
    } else if (!peek().is("{")) {
      node.declarator.is_reference |= peek().is_any({"&", "&&", "decltype"});
      if (peek().is("<") && partner(position_) < end_) position_ = partner(position_);
      skip();
    }
  }
  if (!peek().is("{")) return add(Kind::Unknown, first, {captured});
  return add(node, List{captured, taken ? *taken : add(Kind::Sequence, first), statement()});
}

/// Whether the group that opens at `open` holds the token outside any inner group.
bool Parser::has_at_top(std::size_t open, std::string_view spelling) const {
  for (std::size_t index = open + 1; index < partner(open); index = after(index)) {
    if (at(index).is(spelling)) return true;
  }
  return false;
}

}  // namespace schemacheck::syntax::cpp::body
