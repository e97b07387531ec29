#include "extract/cpp/body/lowering.hpp"

namespace schemacheck::extract::cpp::body {

using tree::Kind;

NodeId Lowering::variable(const tree::Node& node, Children children) {
  const NodeId value = initial_value(node, children);
  const Step step = node.declarator.is_reference ? Step::Refer : Step::Declare;
  return add(step, *node.token, {declare(*node.token), value});
}

NodeId Lowering::initial_value(const tree::Node& variable, Children children) {
  const Token& token = *variable.token;
  const tree::Declarator declarator = declarator_of(variable);
  const bool may_be_class = !variable.spelling.empty() && !variable.spelling[0].is("auto") &&
                            !declarator.is_pointer && !declarator.is_arithmetic &&
                            !declarator.is_array && !declarator.is_reference;
  if (children.empty()) {
    return may_be_class ? constructed(global(variable.spelling, token), token, {}, false)
                        : add(Step::Fresh, token);
  }
  if (declarator.is_array) return lower(children[0]);
  const tree::Node& given = tree_.nodes[children[0]];
  Children arguments = tree_.children_of(given);
  const bool has_parentheses =
      given.kind == Kind::Call && tree_.nodes[arguments[0]].kind == Kind::Empty;
  if (!has_parentheses && given.kind != Kind::Braces)
    return converted(variable, lower(children[0]));
  if (has_parentheses) arguments = arguments.subspan(1);
  if (may_be_class) {
    return constructed(global(variable.spelling, token), token, arguments, !has_parentheses);
  }
  return converted(variable, add(Step::Block, token, lower_all(arguments)));
}

NodeId Lowering::constructed(NodeId type, const Token& token, Children arguments, bool has_braces) {
  List parts = lower_all(arguments);
  parts.insert(parts.begin(), type);
  return add(has_braces ? Step::Construct : Step::Call, token, parts);
}

/// The value as a variable or a cast of that type holds it.
NodeId Lowering::converted(const tree::Node& typed, NodeId value) {
  const tree::Declarator declarator = declarator_of(typed);
  if (declarator.is_reference) return value;
  if (!declarator.is_pointer && !declarator.is_arithmetic) {
    return typed.kind == Kind::Cast ? add(Step::Either, *typed.token, {value}) : value;
  }
  const bool may_be_address =
      declarator.is_pointer ||
      typed.spelling.back().is_any({"int64_t", "uint64_t", "size_t", "long"});
  return add(may_be_address ? Step::Offset : Step::Fresh, *typed.token, {value});
}

NodeId Lowering::bindings(const tree::Node& node, Children children) {
  const NodeId value = lower(children[0]);
  List names;
  for (const tree::NodeId id : children.subspan(1))
    names.push_back(declare(*tree_.nodes[id].token));
  return add(Step::Declare, *node.token, {add(Step::Group, *node.token, names), value});
}

NodeId Lowering::range_for(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  const NodeId range = lower(children[1]);
  const Node declaration = body_.nodes[lower(children[0])];
  const bool declares = declaration.step == Step::Declare || declaration.step == Step::Refer;
  const NodeId head = declares ? add(Step::Each, token, {body_.operands_of(declaration)[0], range})
                               : add(Step::Unknown, token, {range});
  return add(Step::Loop, token, {add(Step::Block, token, {head, lower(children[2])})});
}

/// Of a field, or else of a base class.
NodeId Lowering::initializer(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  const Children arguments = children.subspan(1);
  if (!function_.is_method) return add(Step::Unknown, token, lower_all(arguments));
  const auto field = members_.find(token.text);
  if (field == members_.end() || field->second.empty()) {
    const NodeId type = global(tree_.nodes[children[0]].spelling, token);
    const NodeId base = constructed(type, token, arguments, false);
    return add(Step::Assign, token, {self(token), add(Step::Either, token, {self(token), base})});
  }
  const NodeId value = arguments.size() == 1
                           ? lower(arguments[0])
                           : constructed(global(field->second, token), token, arguments, true);
  return add(Step::Assign, token, {add(Step::Field, token, {self(token)}), value});
}

}  // namespace schemacheck::extract::cpp::body
