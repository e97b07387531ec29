// Prints what the Python parser finds in each file that is named on standard input, in the form
// that tests/peer/test_python_syntax.py derives from CPython's tree.

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "syntax/python/literals.hpp"
#include "syntax/python/tree.hpp"

namespace {

using namespace schemacheck::syntax::python;

void print_line(std::string_view what, Node node, std::size_t detail) {
  std::cout << what << ' ' << node.span().begin << ' ' << node.span().end << ' ' << detail << '\n';
}

/// Equal for equal bytes, and easy to compute in Python.
std::size_t checksum(std::string_view text) {
  std::size_t sum = 0;
  for (const char c : text) sum = (sum * 256 + static_cast<unsigned char>(c)) % 1'000'000'007;
  return sum;
}

void print_definition(Node node) {
  std::cout << (node.is(Kind::Def) ? "def " : "class ") << node[0].text() << ' ' << node.span().end
            << '\n';
  for (const Node decorator : node.decorators()) print_line("decorator", decorator, 0);
}

void print_parameters(Node function) {
  for (const Node parameter : function.parameters()) {
    std::cout << "parameter " << parameter[0].text() << ' ' << parameter[0].span().begin << ' '
              << static_cast<int>(parameter.passing()) << ' ' << parameter[1].span().end << ' '
              << parameter[2].span().end << '\n';
  }
}

void print_nodes(Node node, bool is_format = false) {
  if (node.is(Kind::Def) || node.is(Kind::Class)) print_definition(node);
  if (node.is(Kind::Def) || node.is(Kind::Lambda)) print_parameters(node);
  if (node.is(Kind::Call)) print_line("call", node, node.size() - 1);
  if (node.is(Kind::Binary)) print_line("binary", node, static_cast<std::size_t>(node.op()));
  if (node.is(Kind::Compare)) print_line("compare", node, node.size());
  if (node.is(Kind::Conditional)) print_line("conditional", node, 0);
  if (node.is(Kind::Subscript)) print_line("subscript", node, 0);
  if (node.is(Kind::Assign)) print_line("assign", node, node.size() - 1);
  const auto value = string_value(node, 0);
  if (value && !is_format && node.text().find("\\N") == std::string_view::npos) {
    print_line("string", node, checksum(value->text()));
  }
  // CPython has nodes of other kinds for patterns.
  for (const Node child : node.children(node.is(Kind::Case) ? 1 : 0)) {
    print_nodes(child, node.is(Kind::Field) && child == node[1]);
  }
}

}  // namespace

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string path; std::getline(std::cin, path);) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    const std::string text = content.str();
    const Tree tree(text);
    print_nodes(tree.root());
    for (const auto span : tree.unread())
      std::cout << "unread " << span.begin << ' ' << span.end << '\n';
    std::cout << std::endl;
  }
}
