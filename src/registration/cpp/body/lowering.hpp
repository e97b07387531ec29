#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "registration/cpp/body/builder.hpp"
#include "registration/cpp/body/lowered.hpp"
#include "support/word_map.hpp"
#include "syntax/cpp/body/tree.hpp"

namespace schemacheck::registration::cpp::body {

namespace tree = syntax::cpp::body;

/// Whether a value of the type can be neither an address nor a flag.
bool is_plain_number(std::string_view type);

/// Turns the tree of a function into its body, and resolves the names that it declares.
class Lowering {
 public:
  Lowering(const Function& function, const tree::Tree& tree, Lowered& body);

  void run();

 private:
  using Children = std::span<const tree::NodeId>;
  static constexpr int max_depth = 256;

  /// A variable or a type alias of the body.
  struct Declared {
    std::string_view name;
    std::optional<Slot> slot{};
    std::optional<NodeId> stand_in{};  // for a variable that can hold nothing, and so has no slot
    std::uint32_t type = 0;            // the global that an alias stands for
    tree::Declarator declarator{};
    std::size_t hidden = 0;  // the place of an outer namesake, from 1
    std::size_t depth = 0;   // how many it hides

    [[nodiscard]] bool is_alias() const { return !slot && !stand_in; }
  };

  // lower.cpp
  NodeId lower(tree::NodeId id);
  NodeId lower_kind(const tree::Node& node, Children children);
  List lower_all(Children children);
  NodeId sequence(List parts);
  NodeId if_chain(const tree::Node& node, Children children);
  NodeId lambda(const tree::Node& node, Children children);
  NodeId unary(const tree::Node& node, NodeId operand);
  NodeId binary(const tree::Node& node, Children children);
  NodeId call(const tree::Node& node, Children children);
  NodeId member(const tree::Node& node, NodeId object);
  NodeId subscript(const tree::Node& node, Children children);
  NodeId literal(const Token& token);

  // declarations.cpp
  NodeId variable(const tree::Node& node, Children children);
  NodeId initial_value(const tree::Node& variable, Children children);
  NodeId constructed(NodeId type, const Token& token, Children arguments, bool has_braces);
  NodeId converted(const tree::Node& typed, NodeId value);
  NodeId bindings(const tree::Node& node, Children children);
  NodeId range_for(const tree::Node& node, Children children);
  NodeId initializer(const tree::Node& node, Children children);

  // names.cpp
  NodeId declare(const Token& name);
  void enter(Declared declared);
  void leave_scope(std::size_t start);
  [[nodiscard]] const Name& type_of(const Declared& alias) const;
  void declare_alias(const tree::Node& alias);
  [[nodiscard]] const Declared* find(std::string_view name) const;
  [[nodiscard]] const Declared* in_own_scope(std::string_view name) const;
  Slot slot_for(const Token& name);
  [[nodiscard]] tree::Declarator declarator_of(const tree::Node& typed) const;
  [[nodiscard]] bool is_template_parameter(const tree::Node& name) const;
  [[nodiscard]] bool is_inherited(const tree::Node& name) const;
  NodeId name(const tree::Node& node);
  NodeId callee(const tree::Node& node);
  NodeId receiver(tree::NodeId id);
  NodeId global(Tokens spelling, const Token& token);
  NodeId self(const Token& token);
  std::optional<NodeId> dispatched_operator(const tree::Node& member, Children arguments);
  void collect_members(const Class& type, int depth);

  // assembly.cpp
  NodeId assembly(const tree::Node& node, Children children);

  template <typename Lower>
  NodeId scoped(Lower lower_inside) {
    const std::size_t outer = std::exchange(scope_start_, declared_.size());
    const NodeId node = lower_inside();
    leave_scope(std::exchange(scope_start_, outer));
    return node;
  }
  NodeId add(Step step, const Token& token, std::span<const NodeId> operands = {}) {
    return builder_.add({.step = step, .name = token.text, .where = token.where()}, operands);
  }
  NodeId add(Step step, const Token& token, std::initializer_list<NodeId> operands) {
    return add(step, token, std::span(operands.begin(), operands.size()));
  }

  const Function& function_;
  const tree::Tree& tree_;
  Lowered& body_;
  Builder builder_;
  std::vector<Declared> declared_;                     // innermost last
  support::WordMap<std::size_t> innermost_;            // each name's place among those, from 1
  std::unordered_map<const char*, Slot> spelt_slots_;  // by the name's text in the source
  support::WordMap<std::vector<Slot>> macro_slots_;
  std::unordered_map<tree::NodeId, NodeId> shared_;
  support::WordMap<std::optional<std::uint32_t>> globals_;  // the latest with each last name
  std::size_t scope_start_ = 0;
  /// The members of `this`: each field's type, and no tokens for a method.
  support::WordMap<Tokens> members_;
  std::vector<const Class*> bases_;  // of the class of `this`, direct or not
  int depth_ = 0;
  bool is_partial_;
};

}  // namespace schemacheck::registration::cpp::body
