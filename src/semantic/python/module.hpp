#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "semantic/operator_name.hpp"
#include "semantic/python/function.hpp"
#include "semantic/python/scope.hpp"
#include "support/derived.hpp"

namespace schemacheck::semantic::python {

class Modules;

/// One parsed file. Any thread may use it.
class Module {
 public:
  Module(const Modules& modules, FileId file);

  [[nodiscard]] FileId file() const { return file_; }
  [[nodiscard]] const syntax::python::Tree& tree() const { return tree_; }
  [[nodiscard]] Location locate(Syntax node) const { return {file_, node.span()}; }

  [[nodiscard]] const Scope& globals() const { return globals_; }
  /// The scope in which an expression is evaluated, or in which a statement runs.
  [[nodiscard]] const Scope& scope_around(Syntax node) const;
  /// The scope that a `Class`, `Def`, `Lambda` or `Comprehension` opens.
  [[nodiscard]] const Scope& scope_of(Syntax owner) const;
  /// Of a `Def` or a `Lambda`. The same node gives the same object.
  [[nodiscard]] const Function& function(Syntax definition) const;

 private:
  [[nodiscard]] const Scope& inner_scope(Syntax owner, const Scope& parent) const;

  const Modules& modules_;
  FileId file_;
  syntax::python::Tree tree_;
  Scope globals_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint32_t, Scope> scopes_;
  support::DerivedMap<std::size_t, std::unique_ptr<const Function>> functions_;
};

}  // namespace schemacheck::semantic::python
