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
    do {
      position_ = after_attributes(position_);
    } while (skip_label());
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
  if (word.is("switch")) return switch_arms();
  if (word.is("try")) return try_arms();
  if (word.is_any({"using", "typedef", "namespace"})) return alias();
  if (word.is_any({"asm", "__asm__", "__asm"})) return assembly();
  if (accept("while")) return add(Kind::Loop, word, {condition(), statement()});
  if (accept("do")) {
    const NodeId repeated = statement();
    accept("while");
    const bool runs_once = peek(1).is("false") || peek(1).text == "0";
    const NodeId test = condition();
    accept(";");
    return runs_once ? repeated : add(Kind::Loop, word, {repeated, test});
  }
  if (accept("return")) {
    const NodeId result = expression();
    accept(";");
    return add(Kind::Return, word, {result});
  }
  const bool defines_type = word.is_any({"struct", "class", "union", "enum"}) &&
                            (peek(1).is("{") || peek(2).is_any({"{", ":"}));
  if (!defines_type && !word.is_any({"break", "continue", "goto", "static_assert"})) {
    return std::nullopt;
  }
  skip_statement();
  return add(Kind::Empty, word);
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
  if (is_call && peek().is_any({"{", "return"})) return add(Kind::Loop, first, {node, statement()});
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
  const Token& first = take();
  if (!peek().is("(")) return add(Kind::Unknown, first);
  bool has_range = false;
  List head = inside([&] {
    List parts{statement()};
    has_range = accept(":");
    while (!at_end()) {
      if (!accept(";") && !accept(",")) parts.push_back(argument());
    }
    return parts;
  });
  head.push_back(statement());
  if (has_range && head.size() == 3) return add(Kind::RangeFor, first, head);
  return add(Kind::Block, first,
             {head[0], add(Kind::Loop, first, std::span<const NodeId>(head).subspan(1))});
}

NodeId Parser::switch_arms() {
  const Token& first = take();
  const NodeId subject = condition();
  if (!peek().is("{")) return subject;
  const NodeId arms = braced([&] {
    List all{add(Kind::Empty, first)};
    while (!at_end()) {
      List arm;
      do {
        arm.push_back(statement());
      } while (!at_end() && !peek().is_any({"case", "default"}));
      all.push_back(add(Kind::Sequence, first, arm));
    }
    return add(Kind::Arms, first, all);
  });
  return add(Kind::Block, first, {subject, arms});
}

NodeId Parser::try_arms() {
  const Token& first = take();
  List arms{statement()};
  while (accept("catch")) {
    skip();
    arms.push_back(statement());
  }
  return add(Kind::Arms, first, arms);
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

bool Parser::skip_label() {
  if (!peek().is("case") && !(peek().is_word() && peek(1).is(":"))) return false;
  while (!at_end() && !accept(":")) skip();
  return true;
}

void Parser::skip_statement() {
  while (!at_end() && !accept(";")) skip();
}

}  // namespace schemacheck::syntax::cpp::body
