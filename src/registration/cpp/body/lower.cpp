#include "registration/cpp/body/lower.hpp"

#include <algorithm>

#include "registration/cpp/body/lowering.hpp"

namespace schemacheck::registration::cpp::body {

using tree::Kind;

Lowering::Lowering(const Function& function, const tree::Tree& tree, Lowered& body)
    : function_(function), tree_(tree), body_(body), builder_(body), is_partial_(tree.is_partial) {
  for (const Parameter& parameter : function.parameters) {
    const Slot slot = body.slot_count++;
    const std::string_view name =
        function.is_method && slot == 0 ? std::string_view("this") : parameter.name;
    const bool is_number = !parameter.type.is_reference && is_plain_number(parameter.type.resolved);
    enter(is_number ? Declared{.name = name, .stand_in = Builder::number}
                    : Declared{.name = name, .slot = slot});
  }
  if (function.is_method && function.owner() != nullptr) collect_members(*function.owner(), 0);
}

void Lowering::run() {
  const NodeId whole = lower(tree_.root);
  List lost;  // what the code that was left out may reach
  for (Slot slot = 0; is_partial_ && slot < function_.parameters.size(); ++slot) {
    lost.push_back(builder_.add({.step = Step::Local, .index = slot, .where = function_.where}));
  }
  const NodeId rest = builder_.add({.step = Step::Unknown, .where = function_.where}, lost);
  body_.root = builder_.add({.step = Step::Block}, List{rest, whole});
}

NodeId Lowering::lower(tree::NodeId id) {
  const tree::Node& node = tree_.nodes[id];
  if (depth_ == max_depth) {
    is_partial_ = true;
    return add(Step::Unknown, *node.token);
  }
  if (node.is_shared && shared_.contains(id)) return shared_[id];
  ++depth_;
  const NodeId lowered = lower_kind(node, tree_.children_of(node));
  --depth_;
  if (node.is_shared) shared_[id] = lowered;
  return lowered;
}

List Lowering::lower_all(Children children) {
  List all;
  all.reserve(children.size());
  for (const tree::NodeId child : children) all.push_back(lower(child));
  return all;
}

NodeId Lowering::lower_kind(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  const auto as = [&](Step step) { return add(step, token, lower_all(children)); };
  const auto statements = [&] { return builder_.add_statements(lower_all(children)); };
  switch (node.kind) {
    case Kind::Unknown: return as(Step::Unknown);
    case Kind::Empty: return Builder::nothing;
    case Kind::Literal: return token.is_word() ? literal(token) : Builder::nothing;
    case Kind::Name: return name(node);
    case Kind::Member: return member(node, lower(children[0]));
    case Kind::Subscript: return subscript(node, children);
    case Kind::Call: return call(node, children);
    case Kind::Construct: return constructed(lower(children[0]), token, children.subspan(1), true);
    case Kind::Braces: return as(Step::Group);
    case Kind::Designated: return as(Step::Named);
    case Kind::Unary: return unary(node, lower(children[0]));
    case Kind::Binary: return binary(node, children);
    case Kind::Assignment: return as(token.is("=") ? Step::Assign : Step::Update);
    case Kind::Conditional: return as(Step::If);
    case Kind::Cast: return converted(node, lower(children[0]));
    case Kind::Pack: return as(Step::Spread);
    case Kind::Lambda: return scoped([&] { return lambda(node, children); });
    case Kind::Throw: return as(Step::Leave);
    case Kind::Assembly: return assembly(node, children);
    case Kind::Output: return add(Step::Update, token, {lower(children[0])});
    case Kind::Sequence: return sequence(lower_all(children));
    case Kind::Block: return scoped(statements);
    case Kind::Variable: return variable(node, children);
    case Kind::Bindings: return bindings(node, children);
    case Kind::Alias: declare_alias(node); return Builder::nothing;
    case Kind::Initializer: return initializer(node, children);
    case Kind::If: return scoped([&] { return if_chain(node, children); });
    case Kind::Arms: return as(Step::Choice);
    case Kind::Loop: return add(Step::Loop, token, {statements()});
    case Kind::RangeFor: return scoped([&] { return range_for(node, children); });
    case Kind::Return: return as(Step::Return);
  }
  return as(Step::Unknown);
}

/// Only the last has a result.
NodeId Lowering::sequence(List parts) {
  if (parts.size() <= 1) return parts.empty() ? Builder::nothing : parts[0];
  const NodeId last = parts.back();
  parts.pop_back();
  const NodeId others = builder_.add_statements(parts);
  return others == Builder::nothing ? last
                                    : builder_.add({.step = Step::Block}, List{others, last});
}

/// A long chain is flattened, so that it does not count as deep nesting.
NodeId Lowering::if_chain(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  if (children.size() == 3) return add(Step::If, token, lower_all(children));
  List arms;
  for (; children.size() > 1; children = children.subspan(2)) {
    arms.push_back(builder_.add_statements(lower_all(children.first(2))));
  }
  arms.push_back(lower(children[0]));
  return add(Step::Choice, token, arms);
}

NodeId Lowering::lambda(const tree::Node& node, Children children) {
  const NodeId captures = lower(children[0]);
  List parts;
  for (const tree::NodeId id : tree_.children_of(tree_.nodes[children[1]])) {
    const tree::Node& parameter = tree_.nodes[id];
    NodeId local = declare(*parameter.token);
    if (parameter.declarator.is_reference) local = add(Step::Refer, *parameter.token, {local});
    if (parameter.declarator.is_pack) local = add(Step::Spread, *parameter.token, {local});
    parts.push_back(local);
  }
  parts.push_back(lower(children[2]));
  return add(Step::Block, *node.token, {captures, add(Step::Lambda, *node.token, parts)});
}

NodeId Lowering::unary(const tree::Node& node, NodeId operand) {
  const Token& token = *node.token;
  if (token.is_any({"*", "->"})) return add(Step::Index, token, {operand});
  if (token.is("&")) return add(Step::Address, token, {operand});
  if (token.is_any({"!", "not"})) return add(Step::Not, token, {operand});
  return add(token.is_any({"++", "--"}) ? Step::Update : Step::Fresh, token, {operand});
}

NodeId Lowering::binary(const tree::Node& node, Children children) {
  const Token& token = *node.token;
  const NodeId left = lower(children[0]);
  const NodeId right = lower(children[1]);
  const auto negated = [&](NodeId operand) { return add(Step::Not, token, {operand}); };
  if (token.is_any({"&&", "and"})) return add(Step::Both, token, {left, right});
  if (token.is_any({"||", "or"}))
    return negated(add(Step::Both, token, {negated(left), negated(right)}));
  if (token.is_any({"==", "!="}) && tree_.nodes[children[1]].token->is("nullptr")) {
    const NodeId is_null = add(Step::IsNone, token, {left});
    return token.is("==") ? is_null : negated(is_null);
  }
  return add(token.is_any({"+", "-"}) ? Step::Offset : Step::Fresh, token, {left, right});
}

NodeId Lowering::member(const tree::Node& node, NodeId object) {
  const NodeId field = add(Step::Field, *node.token, {object});
  return body_.nodes[object].step == Step::Global ? Builder::nothing : field;  // `threadIdx.x`
}

/// A number matters only here, where it picks an element.
NodeId Lowering::subscript(const tree::Node& node, Children children) {
  List operands{lower(children[0])};
  for (const tree::NodeId id : children.subspan(1)) {
    const Token& token = *tree_.nodes[id].token;
    const bool is_position =
        tree_.nodes[id].kind == Kind::Literal && token.kind == syntax::cpp::TokenKind::Number;
    operands.push_back(is_position && !builder_.holds_nothing(operands[0])
                           ? literal(token)
                           : add(Step::Fresh, token, {lower(id)}));
  }
  return add(Step::Index, *node.token, operands);
}

NodeId Lowering::call(const tree::Node& node, Children children) {
  const tree::Node& called = tree_.nodes[children[0]];
  const Children arguments = children.subspan(1);
  if (const std::optional<NodeId> op = dispatched_operator(called, arguments)) return *op;
  // The message of a check is made only to be thrown.
  if (!arguments.empty() &&
      called.token->is_any({"TORCH_CHECK", "STD_TORCH_CHECK", "TORCH_INTERNAL_ASSERT",
                            "TORCH_CHECK_NOT_IMPLEMENTED"})) {
    const tree::Node& condition = tree_.nodes[arguments[0]];
    const bool always_throws = condition.kind == Kind::Literal && condition.token->is("false");
    return add(always_throws ? Step::Leave : Step::Fresh, *node.token, {lower(arguments[0])});
  }
  const bool only_casts = called.spelling.size() > 2 && called.token->is("std") &&
                          called.spelling[2].is_any({"forward", "move"});
  if (only_casts && arguments.size() == 1) return lower(arguments[0]);
  // `std::get<1>(pair)`
  const Tokens tail = called.spelling.last(std::min<std::size_t>(called.spelling.size(), 4));
  if (arguments.size() == 1 && tail.size() == 4 && tail[0].is("get") &&
      tail[2].kind == syntax::cpp::TokenKind::Number) {
    return add(Step::Index, *node.token, {lower(arguments[0]), literal(tail[2])});
  }
  if (arguments.size() == 1 && is_template_parameter(called)) {
    return add(Step::Either, *node.token, {lower(arguments[0])});
  }
  List parts{called.kind == Kind::Name ? callee(called)
             : called.kind == Kind::Member
                 ? add(Step::Field, *called.token, {receiver(tree_.children_of(called)[0])})
                 : lower(children[0])};
  for (const tree::NodeId argument : arguments) parts.push_back(lower(argument));
  return builder_.add({.step = Step::Call, .where = body_.nodes[parts[0]].where}, parts);
}

NodeId Lowering::literal(const Token& token) {
  const std::string_view text = token.is("true")      ? "True"
                                : token.is("false")   ? "False"
                                : token.is("nullptr") ? "None"
                                                      : token.text;
  return builder_.add({.step = Step::Literal, .name = text, .where = token.where()});
}

std::unique_ptr<Body> lower(const support::Clock& clock, const Function& function) {
  std::optional<syntax::cpp::Expansion> expansion = function.body_tokens();
  if (!expansion) return nullptr;
  std::vector<std::string_view> variables;
  variables.reserve(function.parameters.size());
  for (const Parameter& parameter : function.parameters) variables.emplace_back(parameter.name);
  tree::Tree parsed = tree::parse(std::move(expansion->tokens), variables);
  parsed.is_partial |= expansion->is_cut;
  auto body = std::make_unique<Lowered>(clock, function, std::move(expansion->texts));
  body->nodes.reserve(parsed.nodes.size());
  body->operands.reserve(parsed.children.size());
  Lowering(function, parsed, *body).run();
  body->nodes.shrink_to_fit();
  body->operands.shrink_to_fit();
  return body;
}

}  // namespace schemacheck::registration::cpp::body
