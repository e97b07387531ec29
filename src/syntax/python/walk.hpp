#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "support/text.hpp"
#include "syntax/python/tree.hpp"

/// Small questions about a tree.
namespace schemacheck::syntax::python {

constexpr bool holds(Span span, std::uint32_t offset) {
  return span.begin <= offset && offset < span.end;
}

inline bool is_any(Node node, std::initializer_list<Kind> kinds) {
  return std::find(kinds.begin(), kinds.end(), node.kind()) != kinds.end();
}

using support::is_one_of;

/// The value that a call gives a parameter; absent if the call does not write it out.
inline Node argument_of(Node call, std::size_t position, std::string_view keyword) {
  for (const Node written : call.arguments()) {
    if (written.is(Kind::Keyword) && written.name().is_name(keyword)) return written.value();
  }
  return call.argument(position).is(Kind::Keyword) ? Node() : call.argument(position);
}

/// What follows the last dot.
inline std::string_view last_name(std::string_view dotted) {
  return dotted.substr(dotted.rfind('.') + 1);
}

/// Of a `Name` or an `Attribute`; otherwise empty.
inline std::string_view last_name(Node node) {
  return node.is(Kind::Attribute) ? node.name().text() : node.is(Kind::Name) ? node.text() : "";
}

/// What is left of `a.b.c` without its attributes.
inline Node root_of(Node node) {
  while (node.is(Kind::Attribute)) node = node.value();
  return node;
}

/// A call with no arguments but strings, which may only look something up.
inline bool is_lookup(Node node) {
  return node.is(Kind::Call) &&
         std::ranges::all_of(node.arguments(), [](Node one) { return one.is(Kind::String); });
}

/// Whether a call spreads something at `position`, and then only keywords.
inline bool ends_in_spread(Node call, std::size_t position = 0) {
  const auto is_keywords = [](Node one) { return one.is(Kind::DoubleStarred); };
  return call.is(Kind::Call) && call.argument(position).is(Kind::Starred) &&
         std::ranges::all_of(call.children(position + 2), is_keywords);
}

/// Whether a call is `f(*args, **kwargs)`, where `rest` is the parameter `*args`.
inline bool is_forwarding(Node call, Node rest) {
  return ends_in_spread(call) && rest.passing() == Passing::Rest &&
         call.argument(0).value().is_name(rest.name().text());
}

/// A field of an f-string that gives `str(value)`.
inline bool is_plain_field(Node part) {
  return part.is(Kind::Field) && !part.format() &&
         (part.conversion() == 0 || part.conversion() == 's');
}

/// Calls `visit` for each statement of a block, also inside others, but not inside a `Def` or a
/// `Class`.
template <typename Visit>
void for_each_statement(Node node, const Visit& visit) {
  for (const Node child : node.children()) {
    if (node.is(Kind::Block)) visit(child);
    if (is_any(child, {Kind::Block, Kind::If, Kind::Arm, Kind::While, Kind::For, Kind::With,
                       Kind::Try, Kind::Items, Kind::Handler, Kind::Match, Kind::Case})) {
      for_each_statement(child, visit);
    }
  }
}

/// The values that a `Def` or a `Lambda` returns.
inline std::vector<Node> returned_values(Node function) {
  if (function.is(Kind::Lambda)) return {function.body()};
  std::vector<Node> values;
  for_each_statement(function.body(), [&](Node statement) {
    if (statement.is(Kind::Return) && statement.value()) values.push_back(statement.value());
  });
  return values;
}

inline bool is_staticmethod(Node function) {
  const Nodes decorators = function.decorators();
  return std::any_of(decorators.begin(), decorators.end(),
                     [](Node decorator) { return decorator.is_name("staticmethod"); });
}

}  // namespace schemacheck::syntax::python
