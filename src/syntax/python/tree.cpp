#include "syntax/python/tree.hpp"

#include <algorithm>

#include "syntax/python/parser.hpp"

namespace schemacheck::syntax::python {

Tree::Tree(std::string_view text) : text_(text) {
  Parser(text, records_, directive_comments_, unread_).file();
  records_.shrink_to_fit();  // since a run keeps every tree
}

std::vector<Node> Tree::path_to(std::uint32_t offset) const {
  std::vector<Node> path;
  path.reserve(16);
  for (Node node = root(); node; node = node.child_at(offset)) path.push_back(node);
  return path;
}

Node Node::child_at(std::uint32_t offset) const {
  if (size() == 0) return {};
  // Only a node of a fixed shape, such as a `Def`, may hold its children out of order.
  constexpr std::size_t largest_shape = 6;
  const Record* first = tree_->records_.data() + record_->first_child;
  const Record* last = first + size();
  if (size() > largest_shape) {
    first =
        std::partition_point(first, last, [&](const Record& r) { return r.span.end <= offset; });
    last = std::min(first + 1, last);
  }
  const Record* found = std::find_if(first, last, [&](const Record& child) {
    return child.span.begin <= offset && offset < child.span.end;
  });
  return found == last ? Node() : Node(tree_, found);
}

}  // namespace schemacheck::syntax::python
