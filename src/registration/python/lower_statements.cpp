#include <algorithm>

#include "registration/python/lowering.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {
namespace {

bool captures(Syntax pattern) {
  if (pattern.is(Kind::Name)) return pattern.text() != "_";
  const auto parts = pattern.children(is_any(pattern, {Kind::Call, Kind::Keyword}) ? 1 : 0);
  return !pattern.is(Kind::Attribute) && std::ranges::any_of(parts, captures);
}

std::string_view augmenting_operator(syntax::python::Op op) {
  constexpr std::string_view spellings[] = {
      "", "+=", "-=", "*=", "@=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^="};
  return spellings[static_cast<std::size_t>(op)];
}

}  // namespace

/// An absent one is empty.
NodeId Lowering::block(Syntax node) {
  Operands steps;
  for (const Syntax child : node.children()) steps.push_back(statement(child));
  return add(Step::Block, node, steps);
}

NodeId Lowering::statement(Syntax node) {
  switch (node.kind()) {
    case Kind::Expression: return expression(node[0]);
    case Kind::Assign: return assignment(node);
    case Kind::Annotated:
      if (!node[2]) break;
      return add(Step::Assign, node, {expression(node[0]), expression(node[2])});
    case Kind::Augmented:
      return add(Step::Update, node, expressions(node.children()), augmenting_operator(node.op()));
    case Kind::Return: return add(Step::Return, node, expressions(node.children()));
    case Kind::Raise: return add(Step::Leave, node);
    case Kind::Assert:
      return node[0].is(Kind::False) ? add(Step::Leave, node)
                                     : add(Step::Fresh, node, {expression(node[0])});
    case Kind::If: return if_statement(node);
    case Kind::While:
    case Kind::For: return loop(node);
    case Kind::With: return with_statement(node);
    case Kind::Try: return try_statement(node);
    case Kind::Match: return match_statement(node);
    case Kind::Def:
      if (home_of_local(node[0]) == nullptr) break;
      return add(Step::Assign, node, {expression(node[0]), inner_function(node)});
    case Kind::Class:
    case Kind::Error: return unread(node);
    default: break;
  }
  return add(Step::Fresh, node);
}

NodeId Lowering::assignment(Syntax node) {
  NodeId value = expression(node.back());
  for (const Syntax target : nested(node.children(0, 1)))
    value = add(Step::Assign, node, {expression(target), value});
  return value;
}

NodeId Lowering::if_statement(Syntax node) {
  std::vector<std::pair<Syntax, Operands>> arms;
  for (const Syntax arm : nested(node.children(0, node.back()[0] ? 0 : 1))) {
    arms.emplace_back(arm, Operands{expression(arm[0]), block(arm[1])});
  }
  NodeId rest = node.back()[0] ? add(Step::Block, node) : block(node.back()[1]);
  for (auto arm = arms.rbegin(); arm != arms.rend(); ++arm) {
    arm->second.push_back(rest);
    rest = add(Step::If, arm->first, arm->second);
  }
  return rest;
}

NodeId Lowering::loop(Syntax node) {
  const NodeId head = node.is(Kind::For)
                          ? add(Step::Each, node[0], expressions(node.children(0, 2)))
                          : expression(node[0]);
  const NodeId round = add(Step::Block, node, {head, block(node[node.size() - 2])});
  const NodeId all = add(Step::Loop, node, {round});
  if (!node.back()) return all;
  // A `break` passes over the `else`.
  return add(Step::Block, node,
             {all, add(Step::Choice, node, {block(node.back()), add(Step::Block, node)})});
}

NodeId Lowering::with_statement(Syntax node) {
  Operands steps;
  for (const Syntax item : node.children(0, 1)) {
    const NodeId value = expression(item[0]);
    steps.push_back(item[1] ? add(Step::Assign, item, {expression(item[1]), value}) : value);
  }
  steps.push_back(block(node.back()));
  return add(Step::Block, node, steps);
}

NodeId Lowering::try_statement(Syntax node) {
  const auto [body, handlers, otherwise, last] = node.parts<4>();
  Operands ways{add(Step::Block, body, {block(body), block(otherwise)})};
  for (const Syntax handler : handlers.children()) ways.push_back(block(handler[2]));
  const NodeId choice = add(Step::Choice, node, ways);
  if (!last) return choice;
  // `finally` also runs after a `return`, so the rest is one way of several to reach it.
  return add(Step::Block, node,
             {add(Step::Choice, node, {choice, add(Step::Block, node)}), block(last)});
}

NodeId Lowering::match_statement(Syntax node) {
  const bool is_captured =
      std::ranges::any_of(node.children(1), [](Syntax one) { return captures(one[0]); });
  const NodeId subject =
      add(is_captured ? Step::Unknown : Step::Fresh, node[0], {expression(node[0])});
  Operands ways;
  for (const Syntax one : node.children(1))
    ways.push_back(add(Step::Block, one, {expression(one[1]), block(one[2])}));
  if (!node.back()[0].is(Kind::Name) || node.back()[1]) ways.push_back(add(Step::Block, node));
  return add(Step::Block, node, {subject, add(Step::Choice, node, ways)});
}

}  // namespace schemacheck::registration::python
