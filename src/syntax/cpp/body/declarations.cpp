#include "syntax/cpp/body/parser.hpp"
#include "syntax/cpp/body/words.hpp"

namespace schemacheck::syntax::cpp::body {
namespace {

constexpr std::size_t max_words_in_type = 32;

}  // namespace

std::size_t Parser::after_attributes(std::size_t index) const {
  while (true) {
    if (at(index + 1).is("(") && is_attribute(at(index))) {
      index = after(index + 1);
    } else if ((at(index).is("[") && at(index + 1).is("[")) ||
               at(index).kind == TokenKind::Template) {
      index = after(index);
    } else {
      return index;
    }
  }
}

std::size_t Parser::after_specifiers(std::size_t index) const {
  index = after_attributes(index);
  for (std::size_t count = 0; count < max_words_in_type && is_specifier(at(index)); ++count) {
    index = after_attributes(index + 1);
  }
  return index;
}

std::size_t Parser::after_name(std::size_t index, bool is_type) const {
  if (at(index).is("::")) ++index;
  while (at(index).is_word()) {
    if (at(index).is("template") && at(index + 1).is_word()) ++index;
    ++index;
    if (at(index - 1).is("decltype")) index = after(index);
    const bool has_arguments =
        at(index).is("<") && partner(index) < end_ && (is_type || opens_template_arguments(index));
    if (has_arguments) index = partner(index) + 1;
    if (!at(index).is("::") || !at(index + 1).is_word()) break;
    ++index;
  }
  return index;
}

std::size_t Parser::after_pointers(std::size_t index, Declarator& declarator) const {
  index = after_specifiers(index);
  for (std::size_t count = 0; count < max_words_in_type; ++count) {
    const Token& token = at(index);
    if (!token.is_any({"*", "&", "&&", "..."})) break;
    declarator.is_table |= declarator.is_pointer && token.is("*");
    declarator.is_pointer |= token.is("*");
    declarator.is_reference |= token.is_any({"&", "&&"});
    declarator.is_pack |= token.is("...");
    index = after_specifiers(index + 1);
  }
  return index;
}

std::optional<Parser::Type> Parser::type_at(std::size_t index) const {
  const std::size_t begin = after_specifiers(index);
  const Token& first = at(begin);
  if (!is_name(first) && !first.is("::")) return std::nullopt;
  const bool is_plain = begin == index && !at(begin + 1).is("::") && !at(begin + 1).is_word();
  if (is_plain && variables_.contains(first.text)) return std::nullopt;
  std::size_t end = after_name(begin, true);
  while (end < begin + max_words_in_type && is_arithmetic(first) && is_arithmetic(at(end))) ++end;
  // A macro that is out of sight may stand before the type, as in `ALIGNED float x`.
  if (first.looks_like_macro() && end == begin + 1 && is_name(at(end)) && !is_specifier(at(end)) &&
      at(end + 1).is_word()) {
    return Type{between(end, end + 1), end + 1};
  }
  Type type{between(begin, end), end};
  for (const Token& word : between(index, begin)) {
    type.is_const |= word.is_any({"const", "constexpr"});
    type.is_shared |= word.is_any({"static", "thread_local", "volatile", "extern", "__shared__"});
  }
  type.is_const |= at(end).is("const");
  return type;
}

bool Parser::has_declarator(std::size_t index) const {
  Declarator declarator;
  index = after_pointers(index, declarator);
  if (at(index).is("(")) {  // `T (&row)[4]`
    return at(index + 1).is_any({"&", "*"}) && partner(index) == index + 3 && at(index + 4).is("[");
  }
  if (!is_name(at(index))) return false;
  const std::size_t next = after_attributes(index + 1);
  return next >= end_ || at(next).is_any({"=", ";", ",", "(", "{", "[", ":"});
}

std::optional<NodeId> Parser::declaration() {
  const std::optional<Type> type = type_at(position_);
  if (!type) return std::nullopt;
  Declarator declarator;
  const std::size_t name = after_pointers(type->end, declarator);
  if (type->name.front().is("auto") && at(name).is("[")) {
    position_ = name;
    return bindings(declarator);
  }
  // `ready && run(x);` would pass for a declaration.
  const bool is_conjunction = at(type->end).is("&&") && at(name + 1).is("(");
  if (is_conjunction || !has_declarator(type->end)) return std::nullopt;
  position_ = type->end;
  List variables{variable(*type)};
  while (peek().is(",") && has_declarator(position_ + 1)) {
    take();
    variables.push_back(variable(*type));
  }
  return variables.size() == 1 ? variables[0] : add(Kind::Sequence, type->name[0], variables);
}

NodeId Parser::variable(const Type& type) {
  Node node{.kind = Kind::Variable, .spelling = type.name};
  node.declarator.is_const = type.is_const;
  node.declarator.is_shared = type.is_shared;
  position_ = after_pointers(position_, node.declarator);
  const bool is_wrapped = accept("(");
  if (is_wrapped) position_ = after_pointers(position_, node.declarator);
  node.token = &take();
  if (is_wrapped) take();
  variables_.add(node.token->text);
  for (position_ = after_attributes(position_); peek().is("["); skip()) {
    node.declarator.is_array = !is_wrapped;
  }
  position_ = after_attributes(position_);
  const std::optional<NodeId> value = initializer();
  return value ? add(node, std::span(&*value, 1)) : add(node);
}

std::optional<NodeId> Parser::initializer() {
  const Token& first = peek();
  if (accept("=") || first.is("{")) return assignment();
  if (!first.is("(")) return std::nullopt;
  return add(Kind::Call, first, inside([&] { return arguments({add(Kind::Empty, first)}); }));
}

NodeId Parser::bindings(Declarator declarator) {
  const Token& first = peek();
  List parts = inside([&] {
    List names;
    while (!at_end()) {
      const Token& name = take();
      if (!name.is_word()) continue;
      variables_.add(name.text);
      names.push_back(add(Kind::Variable, name));
    }
    return names;
  });
  const std::optional<NodeId> value = initializer();
  parts.insert(parts.begin(), value ? *value : add(Kind::Empty, first));
  return add({.kind = Kind::Bindings, .declarator = declarator, .token = &first}, parts);
}

NodeId Parser::alias() {
  const Token& word = take();
  const bool is_typedef = word.is("typedef");
  const bool names_first = !is_typedef && peek(1).is("=");
  Node node{.kind = Kind::Empty, .token = &word};
  const bool is_directive = !names_first && accept("namespace");
  const std::optional<Type> type = type_at(position_ + (names_first ? 2 : 0));
  if (type) {
    node.kind = is_directive ? Kind::Using : Kind::Alias;
    node.spelling = type->name;
    const std::size_t end = after_pointers(type->end, node.declarator);
    node.token = names_first ? &peek() : is_typedef ? &at(end) : &type->name.back();
  }
  skip_statement();
  return add(node);
}

NodeId Parser::parameters() {
  const Token& first = peek();
  List all;
  while (!at_end()) {
    const std::optional<Type> type = type_at(position_);
    const bool is_named = type && has_declarator(type->end);
    if (type) position_ = type->end;
    all.push_back(is_named ? variable(*type) : add(Kind::Empty, peek()));
    while (!at_end() && !accept(",")) skip();
  }
  return add(Kind::Sequence, first, all);
}

NodeId Parser::captures() {
  const Token& first = peek();
  List all;
  while (!at_end()) {
    Node node{.kind = Kind::Variable};
    node.declarator.is_reference = accept("&");
    node.token = &peek();
    if (at_end() || accept(",")) continue;
    skip();
    List value;
    if (node.token->is_word() && accept("=")) {
      variables_.add(node.token->text);
      value.push_back(assignment());
    }
    all.push_back(add(node, value));
  }
  return add(Kind::Sequence, first, all);
}

NodeId Parser::member_initializer() {
  const Token& first = peek();
  const std::size_t start = position_;
  position_ = after_name(start, true);
  if (position_ == start || !peek().is_any({"(", "{"})) return add(Kind::Unknown, first);
  const NodeId name =
      add({.kind = Kind::Name, .token = &first, .spelling = between(start, position_)});
  return add(Kind::Initializer, first, inside([&] { return arguments({name}); }));
}

}  // namespace schemacheck::syntax::cpp::body
