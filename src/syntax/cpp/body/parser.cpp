#include "syntax/cpp/body/parser.hpp"

#include "syntax/cpp/body/brackets.hpp"

namespace schemacheck::syntax::cpp::body {

Parser::Parser(Tree& tree, std::span<const std::string_view> variables)
    : tree_(tree), partners_(partners_of(tree.tokens)), end_(tree.tokens.size()) {
  for (const std::string_view name : variables) variables_.add(name);
}

NodeId Parser::function_body() {
  const Token& first = peek();
  List parts;
  if (accept(":")) {
    do {
      parts.push_back(member_initializer());
    } while (accept(","));
  }
  for (const NodeId part : statements()) parts.push_back(part);
  return add(Kind::Block, first, parts);
}

NodeId Parser::give_up() {
  const Token& first = peek();
  tree_.is_partial = true;
  position_ = end_;
  return add(Kind::Unknown, first);
}

NodeId Parser::add(Node node, std::span<const NodeId> children) {
  node.first_child = static_cast<std::uint32_t>(tree_.children.size());
  node.child_count = static_cast<std::uint32_t>(children.size());
  for (const NodeId child : children) tree_.children.push_back(child);
  tree_.nodes.push_back(node);
  return static_cast<NodeId>(tree_.nodes.size() - 1);
}

Tree parse(std::vector<Token> tokens, std::span<const std::string_view> variables) {
  Tree tree;
  tree.is_partial = flatten_inner_conditionals(tokens);
  tree.tokens = std::move(tokens);
  tree.nodes.reserve(tree.tokens.size() * 2 / 3);
  tree.children.reserve(tree.nodes.capacity());
  tree.root = Parser(tree, variables).function_body();
  return tree;
}

}  // namespace schemacheck::syntax::cpp::body
