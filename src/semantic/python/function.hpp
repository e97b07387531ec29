#pragma once

#include <memory>
#include <vector>

#include "registration/body.hpp"
#include "semantic/function.hpp"
#include "semantic/python/scope.hpp"
#include "support/derived.hpp"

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

  [[nodiscard]] const registration::Body* body() const override { return body_.get().get(); }
  [[nodiscard]] std::vector<Returned> returned() const override { return *returned_.get(); }

 private:
  const Modules& modules_;
  const Module& module_;
  Syntax node_;
  support::Derived<std::unique_ptr<const registration::Body>> body_;
  support::Derived<std::unique_ptr<const std::vector<Returned>>> returned_;
};

}  // namespace schemacheck::semantic::python
