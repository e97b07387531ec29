#include <algorithm>

#include "registration/cpp/body/lowering.hpp"

namespace schemacheck::registration::cpp::body {

using tree::Kind;

bool is_plain_number(std::string_view type) {
  const syntax::cpp::Token word{.text = type, .kind = syntax::cpp::TokenKind::Word};
  return word.is_any({"int", "unsigned", "unsigned int", "float", "double", "short", "char",
                      "int8_t", "int16_t", "int32_t", "uint8_t", "uint16_t", "uint32_t"});
}

NodeId Lowering::variable(const tree::Node& node, Children children) {
  const NodeId value = initial_value(node, children);
  const tree::Declarator declarator = declarator_of(node);
  const bool is_number =
      declarator.is_arithmetic && std::ranges::all_of(node.spelling, is_plain_number, &Token::text);
  const bool stays_empty =
      declarator.is_const && !children.empty() && builder_.holds_nothing(value);
  if (declarator.is_reference || declarator.is_pointer || !(is_number || stays_empty) ||
      in_own_scope(node.token->text) != nullptr) {
    const Step step = declarator.is_reference ? Step::Refer : Step::Declare;
    return add(step, *node.token, {declare(*node.token), value});
  }
  enter({.name = node.token->text, .stand_in = is_number ? Builder::number : Builder::nothing});
  return add(Step::Fresh, *node.token, {value});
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
  const tree::Node& element = tree_.nodes[children[0]];
  const Node declaration =
      body_.nodes[element.kind == Kind::Variable
                      ? add(Step::Declare, token, {declare(*element.token), Builder::nothing})
                      : lower(children[0])];
  const bool declares = declaration.step == Step::Declare;
  const NodeId head = declares ? add(Step::Each, token, {body_.operands_of(declaration)[0], range})
                               : add(Step::Unknown, token, {range});
  return add(Step::Loop, token, {add(Step::Block, token, {head, lower(children[2])})});
}

/// Of a field, or else of a base class.
NodeId Lowering::initializer(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  const Children arguments = children.subspan(1);
  if (!function_.is_method) return add(Step::Unknown, token, lower_all(arguments));
  const Tokens* field = members_.find(token.text);
  if (field == nullptr || field->empty()) {
    const NodeId type = global(tree_.nodes[children[0]].spelling, token);
    const NodeId base = constructed(type, token, arguments, false);
    return add(Step::Assign, token, {self(token), add(Step::Either, token, {self(token), base})});
  }
  const NodeId value = arguments.size() == 1
                           ? lower(arguments[0])
                           : constructed(global(*field, token), token, arguments, true);
  return add(Step::Assign, token, {add(Step::Field, token, {self(token)}), value});
}

}  // namespace schemacheck::registration::cpp::body
