#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "registration/body.hpp"
#include "registration/python/names.hpp"

namespace schemacheck::registration::python {

/// The body of a `Def` or a `Lambda`; null past a limit.
std::unique_ptr<const Body> lower(const Modules& modules, const Module& module, Syntax function);

/// Turns the tree of one function into steps.
class Lowering {
 public:
  Lowering(const Module& module, Syntax function, Body& body);

  /// False past a limit.
  bool run();

 private:
  using Operands = std::vector<NodeId>;
  /// Of the arms of an `if`, and other lists whose steps nest.
  static constexpr std::size_t max_nested = 200;

  // lowering.cpp
  NodeId add(Step step, Syntax place, const Operands& operands = {}, std::string_view name = {});
  NodeId local(const Scope& scope, Syntax name);
  [[nodiscard]] const Scope* home_of_local(Syntax name) const;
  NodeId unread(Syntax node);
  syntax::python::Nodes nested(syntax::python::Nodes nodes);
  NodeId inner_function(Syntax function);
  NodeId function_block(Syntax function);

  // lower_statements.cpp
  NodeId block(Syntax node);
  NodeId statement(Syntax node);
  NodeId assignment(Syntax node);
  NodeId if_statement(Syntax node);
  NodeId loop(Syntax node);
  NodeId with_statement(Syntax node);
  NodeId try_statement(Syntax node);
  NodeId match_statement(Syntax node);

  // lower_expressions.cpp
  Operands expressions(syntax::python::Nodes nodes);
  NodeId expression(Syntax node);
  NodeId dotted_name(Syntax node);
  NodeId subscript(Syntax node);
  NodeId binary(Syntax node);
  NodeId comparison(Syntax node);
  NodeId comprehension(Syntax node);

  const Module& module_;
  Syntax function_;
  Body& body_;
  const Scope* scope_;
  std::map<std::pair<const Scope*, std::string_view>, Slot> slots_;
  bool is_past_limit_ = false;
};

}  // namespace schemacheck::registration::python
