#include "syntax/cpp/body/parser.hpp"
#include "syntax/cpp/body/words.hpp"

namespace schemacheck::syntax::cpp::body {

Parser::List Parser::statements() {
  List all;
  while (!at_end()) {
    if (!accept(";")) all.push_back(statement());
  }
  return all;
}

NodeId Parser::statement() {
  return nested([&] {
    position_ = after_attributes(position_);
    if (const std::optional<NodeId> labelled = label()) return *labelled;
    const Token& first = peek();
    if (at_end() || accept(";")) return add(Kind::Empty, first);
    if (first.kind == TokenKind::If) return conditional_arms();
    if (first.is("{")) return braced([&] { return add(Kind::Block, first, statements()); });
    const std::optional<NodeId> node = first.is_word() ? keyword_statement() : std::nullopt;
    return node ? *node : simple_statement();
  });
}

std::optional<NodeId> Parser::keyword_statement() {
  const Token& word = peek();
  if (word.is("if")) return if_chain();
  if (word.is("for")) return for_loop();
  if (word.is("switch")) return take(), add(Kind::Switch, word, {condition(), statement()});
  if (word.is("try")) return try_block();
  if (word.is_any({"using", "typedef", "namespace"})) return alias();
  if (word.is_any({"asm", "__asm__", "__asm"})) return assembly();
  if (accept("while"))
    return add(Kind::Loop, word, {condition(), statement(), add(Kind::Empty, word)});
  if (accept("do")) {
    const NodeId repeated = statement();
    accept("while");
    const NodeId test = condition();
    accept(";");
    return add(Kind::Loop, word, {test, repeated, add(Kind::Empty, word)});
  }
  if (accept("return")) {
    const NodeId result = expression();
    accept(";");
    return add(Kind::Return, word, {result});
  }
  const bool defines_type = word.is_any({"struct", "class", "union", "enum"}) &&
                            (peek(1).is("{") || peek(2).is_any({"{", ":"}));
  if (const std::size_t open = position_ + (peek(1).is("{") ? 1 : 2);
      defines_type && at(open).is("{") && has_declarator(after(open))) {
    // Of its type, it only matters whether the fields overlap.
    const Tokens all = between(position_, after(open));
    const auto overlap = std::ranges::find(all, "union", &Token::text);
    position_ = after(open);
    return variable({Tokens(overlap, overlap != all.end() ? 1 : 0), position_});
  }
  const bool jumps = word.is_any({"break", "continue", "goto"});
  if (!defines_type && !jumps && !word.is("static_assert")) return std::nullopt;
  const Token& target = word.is("goto") ? peek(1) : word;
  skip_statement();
  return jumps ? add(Kind::Jump, target) : add(Kind::Empty, word);
}

NodeId Parser::simple_statement() {
  if (const std::optional<NodeId> declared = declaration()) {
    accept(";");
    return *declared;
  }
  const Token& first = peek();
  const std::size_t start = position_;
  const NodeId node = expression();
  if (position_ == start) {
    skip();
    return node;
  }
  if (accept(";") || at_end() || peek().is_edge()) return node;
  // A macro that is out of sight: it may head a loop, or only stand before the next statement.
  const bool is_call = tree_.nodes[node].kind == Kind::Call;
  if (is_call && peek().is_any({"{", "return"}))
    return add(Kind::Loop, first, {node, statement(), add(Kind::Empty, first)});
  return add(Kind::Unknown, first, {node});
}

/// What the parentheses after `if`, `while` or `switch` hold.
NodeId Parser::condition() {
  const Token& first = peek();
  if (!first.is("(")) return add(Kind::Empty, first);
  return inside([&] {
    List parts;
    while (!at_end()) {
      // `a && b` would pass for a declaration.
      std::size_t next = position_;
      while (next < end_ && !at(next).is_any({"=", ";"})) next = after(next);
      parts.push_back(next < end_ ? statement() : argument());
      accept(",");
    }
    return add(Kind::Sequence, first, parts);
  });
}

NodeId Parser::if_chain() {
  const Token& first = peek();
  List parts;
  while (accept("if")) {
    accept("constexpr");
    parts.push_back(condition());
    parts.push_back(statement());
    if (!accept("else")) {
      parts.push_back(add(Kind::Empty, first));
      return add(Kind::If, first, parts);
    }
  }
  parts.push_back(statement());
  return add(Kind::If, first, parts);
}

NodeId Parser::for_loop() {
  static constexpr Token always{.text = "true", .kind = TokenKind::Word};
  const Token& first = take();
  if (!peek().is("(")) return add(Kind::Unknown, first);
  bool has_range = false;
  const List head = inside([&] {
    List parts{statement()};
    has_range = accept(":");
    parts.push_back(peek().is(";") ? add(Kind::Literal, always) : argument());
    accept(";");
    parts.push_back(add(Kind::Sequence, first, arguments()));
    return parts;
  });
  if (has_range) return add(Kind::RangeFor, first, {head[0], head[1], statement()});
  return add(Kind::Block, first,
             {head[0], add(Kind::Loop, first, {head[1], statement(), head[2]})});
}

NodeId Parser::try_block() {
  const Token& first = take();
  List parts{statement()};
  while (accept("catch")) {
    skip();
    parts.push_back(statement());
  }
  return add(Kind::Try, first, parts);
}

NodeId Parser::conditional_arms() {
  const Token& first = peek();
  List arms;
  while (true) {
    const std::size_t close = partner(position_);
    arms.push_back(add(Kind::Sequence, first, inside([&] { return statements(); })));
    if (at(close).kind != TokenKind::Else) break;
    position_ = close;
  }
  if (arms.size() == 1) arms.push_back(add(Kind::Empty, first));
  return add(Kind::Arms, first, arms);
}

NodeId Parser::assembly() {
  const Token& first = take();
  while (peek().is_word()) take();
  if (!peek().is("(")) return add(Kind::Unknown, first);
  return inside([&] {
    const std::size_t start = position_;
    while (!at_end() && !peek().is_any({":", "::"})) skip();
    const Tokens text = between(start, position_);
    List operands;
    while (!at_end()) {
      const Token& constraint = peek();
      skip();
      if (!constraint.is_string() || !peek().is("(")) continue;
      const NodeId operand = inside([&] { return argument(); });
      const bool is_output = constraint.text.find_first_of("=+") != std::string_view::npos;
      operands.push_back(is_output ? add(Kind::Output, constraint, {operand}) : operand);
    }
    return add({.kind = Kind::Assembly, .token = &first, .spelling = text}, operands);
  });
}

/// A label is a statement of its own, so that a long row of them does not nest.
std::optional<NodeId> Parser::label() {
  const Token& first = peek();
  if (!first.is("case") && !(first.is_word() && peek(1).is(":"))) return std::nullopt;
  take();
  List value;
  if (first.is("case")) value.push_back(binary(1));
  if (first.is("case") && !peek().is(":")) value[0] = add(Kind::Empty, first);  // a range
  while (!at_end() && !accept(":")) skip();
  return add(first.is_any({"case", "default"}) ? Kind::Case : Kind::Label, first, value);
}

void Parser::skip_statement() {
  while (!at_end() && !accept(";")) skip();
}

}  // namespace schemacheck::syntax::cpp::body
