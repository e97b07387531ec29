#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "syntax/python/tree.hpp"

namespace schemacheck::extract::python {

/// `extract::Node` is a node of a `Body`.
using Syntax = syntax::python::Node;
using syntax::python::Kind;

/// One place that binds a name.
struct Assignment {
  enum class Form : std::uint8_t {
    Value,       // `name = node`, also with a hint, `:=` or `type`
    Definition,  // `node` is the `Def` or the `Class`
    Import,      // `node` is the `Alias`
    Parameter,   // `node` is the `Parameter`
    Other,       // unpacking, `for`, `with`, `+=`, `del`, or a function that says `global`
  };

  std::string_view name;
  Form form = Form::Other;
  Syntax node{};
  Syntax statement{};
  /// The innermost `Block` around it. It has surely run for what follows in that block.
  Span block{};
  std::uint32_t from = 0;  // the offset from which it holds
};

/// The names that a module, a class, a function, a lambda or a comprehension binds.
class Scope {
 public:
  Scope(Syntax owner, const Scope* parent);

  /// The root `Block`, or a `Class`, `Def`, `Lambda` or `Comprehension`.
  [[nodiscard]] Syntax owner() const { return owner_; }
  /// Null for a module's.
  [[nodiscard]] const Scope* parent() const { return parent_; }
  /// In the order of the file. Empty for a name that is declared `global` or `nonlocal`.
  [[nodiscard]] std::span<const Assignment> find(std::string_view name) const;
  /// Sorted by name.
  [[nodiscard]] std::span<const Assignment> assignments() const { return assignments_; }
  /// The statements `from x import *`.
  [[nodiscard]] std::span<const Syntax> star_imports() const { return star_imports_; }
  /// The scope whose variable a name in this one is, or else the module's.
  [[nodiscard]] const Scope& home_of(std::string_view name) const;

 private:
  class Collector;

  Syntax owner_;
  const Scope* parent_;
  std::vector<Assignment> assignments_;
  std::vector<Syntax> star_imports_;
  std::vector<std::string_view> globals_;
};

}  // namespace schemacheck::extract::python
