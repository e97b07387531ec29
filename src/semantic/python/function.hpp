#pragma once

#include "semantic/function.hpp"
#include "semantic/python/scope.hpp"

namespace schemacheck::semantic::python {

class Module;
class Modules;

/// A `Def` or a `Lambda`. Every `semantic::Function` whose language is Python is one of these.
class Function final : public semantic::Function {
 public:
  /// `Module::function` keeps one for each node. One that `ignores_decorators` is the function as
  /// it was before them.
  Function(const Modules& modules, const Module& module, Syntax node,
           bool ignores_decorators = false);

  [[nodiscard]] const Modules& modules() const { return modules_; }
  [[nodiscard]] const Module& module() const { return module_; }
  [[nodiscard]] Syntax node() const { return node_; }

 private:
  const Modules& modules_;
  const Module& module_;
  Syntax node_;
};

}  // namespace schemacheck::semantic::python
