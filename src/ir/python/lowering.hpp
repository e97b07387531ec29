#pragma once

#include <map>
#include <utility>

#include "ir/builder.hpp"
#include "ir/python/lower.hpp"

/// From the tree of a Python function to its body.
namespace schemacheck::ir::python {

using semantic::python::Scope;
using syntax::python::Kind;

/// What the parts of the lowering share.
struct Lowering {
  [[nodiscard]] Location at(Syntax node) const { return module.locate(node); }
  /// Null for a name from outside the code, and for one that can be looked up like those: an
  /// import, a class or a Triton kernel.
  [[nodiscard]] const Scope* home_of(Syntax name) const;
  /// Whether it is a call that gives a module of the project, as `import_module` does.
  [[nodiscard]] bool is_module(Syntax value) const;
  const Node* local(const Scope& home, Syntax name);
  /// A new variable that starts with the value. The declaration is added to `statements`.
  const Node* temporary(const Node* value, List& statements);
  /// Code that is not followed may do anything with the variables that it spells.
  const Node* unread(Syntax node, std::string_view what);

  const Modules& modules;
  const Module& module;
  Syntax code;
  Builder build;
  const Scope* scope;
  std::map<std::pair<const Scope*, std::string_view>, Slot> slots{};
  bool has_yield = false;  // in the function that is being lowered
};

const Node* lower_block(Lowering& lowering, Syntax node);
const Node* lower_return(Lowering& lowering, Syntax value, Location where);
const Node* lower_expression(Lowering& lowering, Syntax node);
/// A `Def` or a `Lambda` inside the code.
const Node* lower_inner_function(Lowering& lowering, Syntax function);
Operator operator_of(syntax::python::Op op);

}  // namespace schemacheck::ir::python
