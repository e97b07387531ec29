#include "registration/python/lowering.hpp"
#include "syntax/python/literals.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::registration::python {

using syntax::python::Op;

/// Leaves out the absent ones.
Lowering::Operands Lowering::expressions(syntax::python::Nodes nodes) {
  Operands operands;
  operands.reserve(nodes.size());
  for (const Syntax node : nodes) {
    if (node && !node.is(Kind::Text)) operands.push_back(expression(node));
  }
  return operands;
}

NodeId Lowering::expression(Syntax node) {
  const auto of_children = [&](Step step, std::string_view name = {}) {
    return add(step, node, expressions(node.children()), name);
  };
  const auto literal = [&](std::string_view text) { return add(Step::Literal, node, {}, text); };
  switch (node.kind()) {
    case Kind::Name:
    case Kind::Attribute: return dotted_name(node);
    case Kind::True:
    case Kind::False:
    case Kind::None: return literal(node.text());
    case Kind::Number:
      if (!syntax::python::integer_value(node)) break;
      return literal(node.text());
    case Kind::String:
      if (const auto text = syntax::python::plain_string(node)) return literal(*text);
      break;
    case Kind::Tuple:
    case Kind::List:
    case Kind::Set:
    case Kind::Dict: return of_children(Step::Group);
    case Kind::Pair:
      if (const auto key = syntax::python::plain_string(node[0]))
        return add(Step::Named, node, {expression(node[1])}, *key);
      return of_children(Step::Block);
    case Kind::Keyword: return add(Step::Named, node, {expression(node[1])}, node[0].text());
    case Kind::Starred: return of_children(Step::Spread, "*");
    case Kind::DoubleStarred: return of_children(Step::Spread, "**");
    case Kind::Subscript: return subscript(node);
    case Kind::Ellipsis:
    case Kind::Slice: return of_children(Step::Slice);
    case Kind::Call: return of_children(Step::Call);
    case Kind::Unary:
      if (node.op() == Op::Subtract && syntax::python::integer_value(node[0]))
        return literal(node.text());
      return of_children(node.op() == Op::Not ? Step::Not : Step::Fresh);
    case Kind::Binary: return binary(node);
    case Kind::Compare: return comparison(node);
    case Kind::And: return of_children(Step::Either, "and");
    case Kind::Or: return of_children(Step::Either, "or");
    case Kind::Await: return of_children(Step::Either);
    case Kind::Conditional:
      return add(Step::If, node, {expression(node[1]), expression(node[0]), expression(node[2])});
    case Kind::Walrus: return of_children(Step::Assign);
    case Kind::Lambda: return inner_function(node);
    case Kind::Yield: return of_children(Step::Unknown);
    case Kind::Comprehension: return comprehension(node);
    case Kind::Error: return unread(node);
    default: break;
  }
  return of_children(Step::Fresh);
}

NodeId Lowering::dotted_name(Syntax node) {
  const Syntax root = root_of(node);
  const Scope* home = root.is(Kind::Name) ? home_of_local(root) : nullptr;
  if (root.is(Kind::Name) && home == nullptr) {
    return body_.add({.step = Step::Global,
                      .index = node.id(),
                      .name = node.text(),
                      .where = module_.locate(node)});
  }
  if (home != nullptr && node == root) return local(*home, node);
  return add(Step::Field, node, {expression(node[0])}, node[1].text());
}

NodeId Lowering::subscript(Syntax node) {
  const auto [value, index] = node.parts<2>();
  Operands operands{expression(value)};
  if (!index.is(Kind::Tuple)) {
    operands.push_back(expression(index));
  } else if (index.size() == 0) {
    operands.push_back(add(Step::Slice, index));
  } else {
    for (const Syntax part : index.children()) operands.push_back(expression(part));
  }
  return add(Step::Index, node, operands);
}

NodeId Lowering::binary(Syntax node) {
  Operands operands = expressions(node.children());
  const auto is_group = [&](NodeId operand) { return body_.nodes[operand].step == Step::Group; };
  if (is_group(operands[0]) || is_group(operands[1])) {
    // Joined and repeated lists keep their elements.
    for (NodeId& operand : operands) operand = add(Step::Spread, node, {operand}, "*");
    return add(Step::Group, node, operands);
  }
  if (node.op() != Op::Add && node.op() != Op::Subtract) return add(Step::Fresh, node, operands);
  return add(Step::Offset, node, operands, node.op() == Op::Add ? "+" : "-");
}

NodeId Lowering::comparison(Syntax node) {
  if (!node[1].is(Kind::None) || (node.op() != Op::Is && node.op() != Op::IsNot)) {
    return add(Step::Fresh, node, expressions(node.children()));
  }
  const NodeId test = add(Step::IsNone, node, {expression(node[0])});
  return node.op() == Op::Is ? test : add(Step::Not, node, {test});
}

NodeId Lowering::comprehension(Syntax node) {
  const NodeId first_iterable = expression(node[1][1]);
  const Scope* outer = std::exchange(scope_, &module_.scope_of(node));
  Operands steps;
  for (const Syntax generator : node.children(1)) {
    const NodeId iterable = generator == node[1] ? first_iterable : expression(generator[1]);
    steps.push_back(add(Step::Each, generator[0], {expression(generator[0]), iterable}));
    for (const Syntax condition : generator.children(2)) steps.push_back(expression(condition));
  }
  steps.push_back(expression(node[0]));
  scope_ = outer;
  const NodeId rounds = add(Step::Loop, node, {add(Step::Block, node, steps)});
  return add(Step::Group, node, {add(Step::Spread, node, {rounds}, "*")});
}

}  // namespace schemacheck::registration::python
