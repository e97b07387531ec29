#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "ir/cpp/cpp_body.hpp"
#include "ir/cpp/scopes.hpp"

/// From the tree of a C++ function to its body.
namespace schemacheck::ir::cpp {

using Children = std::span<const tree::NodeId>;

/// A block that a macro repeats is a routine, which tells its caller how it was left.
struct SharedBlock {
  enum Exit : std::uint8_t { End, Break, Continue, Return };

  const Node* call = nullptr;
  Slot exit = 0;
  Slot result = 0;
  std::array<bool, 4> uses{};
};

/// The labels that the statements of one block may have.
struct Labels {
  const List* statements = nullptr;
  std::vector<std::pair<std::string_view, std::uint32_t>> ahead{};
  // These are for the block of a `switch`.
  const Node* subject = nullptr;
  List tests{};
  std::optional<std::uint32_t> otherwise{};
  int open_arms = 0;  // of an `#if`
};

/// What the parts of the lowering share.
struct Lowering {
  Lowering(CppBody& its_body, const semantic::cpp::Function* its_function)
      : body(its_body), function(its_function) {}

  [[nodiscard]] const tree::Node& at(tree::NodeId id) const { return tree->nodes[id]; }
  [[nodiscard]] Children children(const tree::Node& node) const { return tree->children_of(node); }
  const Node* lower(tree::NodeId id);
  List expressions(Children all);
  /// Tokens that are no part of the tree, such as a default argument.
  const Node* lower_tokens(Tokens tokens);

  CppBody& body;
  const semantic::cpp::Function* function;  // null in an initialiser
  const tree::Tree* tree = nullptr;
  Builder build{body};
  Scopes scopes{build};
  support::WordMap<std::optional<std::int64_t>> globals;  // the latest with each last name
  /// The members of `this`: each field's type, and no tokens for a method.
  support::WordMap<Tokens> members;
  std::vector<const semantic::cpp::Class*> bases;  // of the class of `this`, direct or not
  std::vector<std::string_view> inner_names;       // classes and methods, which share its arguments
  std::unordered_map<const tree::Node*, const Node*> shared_lambdas;
  std::unordered_map<const tree::Node*, SharedBlock> shared_blocks;
  // These three belong to the routine that is being lowered.
  SharedBlock* open_block = nullptr;
  std::vector<Labels*> open_labels;
  std::optional<const Node*>* open_pack = nullptr;  // of the pattern before a `...`
  int open_templates = 0;
  int depth = 0;
  bool is_partial = false;
};

// statements.cpp
const Node* lower_statement(Lowering& lowering, const tree::Node& node);
const Node* lower_lambda(Lowering& lowering, const tree::Node& node);

// expressions.cpp
const Node* lower_expression(Lowering& lowering, const tree::Node& node);
const Node* lower_literal(Builder& build, const Token& token);
/// What stands before a `...`.
const Node* lower_pattern(Lowering& lowering, tree::NodeId pattern);

// declarations.cpp
const Node* lower_declaration(Lowering& lowering, const tree::Node& node);
/// `value` is what the variable or the bindings of `node` start with.
const Node* declare_with(Lowering& lowering, const tree::Node& node, const Node* value);
Conversion conversion_to(std::string_view type, bool is_pointer, bool is_table);
Conversion conversion_to(const Lowering& lowering, const tree::Node& typed);

// names.cpp
const Node* lower_name(Lowering& lowering, Tokens spelling, const Token& token);
/// A type or a function. Only the declarations before `end` count.
const Node* lower_global(Lowering& lowering, Tokens spelling, const Token& token,
                         const Declared* end = nullptr);
const Node* lower_callee(Lowering& lowering, const tree::Node& node);
/// The `name` of a `Call`.
std::string_view declared_types(Lowering& lowering, Children arguments);
const Node* self(Lowering& lowering, const Token& token);
void collect_members(Lowering& lowering, const semantic::cpp::Class& type, int depth = 0);

// assembly.cpp
const Node* lower_assembly(Lowering& lowering, const tree::Node& node);

}  // namespace schemacheck::ir::cpp
