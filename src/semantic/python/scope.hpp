#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "index/python/word.hpp"
#include "syntax/python/walk.hpp"

namespace schemacheck::semantic::python {

using Syntax = syntax::python::Node;
using index::python::Word;
using index::python::word_of;
using index::python::Words;
using syntax::python::holds;
using syntax::python::is_one_of;
using syntax::python::Kind;
using syntax::python::last_name;

/// One place that binds a name.
struct Assignment {
  enum class Form : std::uint8_t {
    Value,       // `name = node`, also with a hint, `:=` or `type`
    Definition,  // `node` is the `Def` or the `Class`
    Import,      // `node` is the `Alias`
    Parameter,   // `node` is the `Parameter`
    Other,       // unpacking, `for`, `with`, `+=` or `del`
  };

  std::string_view name;
  Word word = 0;  // of the name
  Form form = Form::Other;
  Syntax node{};
  Syntax statement{};
  /// The innermost `Block` around it. It has surely run for what follows in that block.
  Span block{};
  std::uint32_t from = 0;  // the offset from which it holds
  bool is_remote = false;  // in an inner function that says `global` or `nonlocal`, so at any time
};

/// A name with more assignments that may hold is not followed.
inline constexpr std::size_t max_reaching = 16;

/// The names that a module, a class, a function, a lambda or a comprehension binds.
class Scope {
 public:
  Scope(Syntax owner, const Scope* parent);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  /// The root `Block`, or a `Class`, `Def`, `Lambda` or `Comprehension`.
  [[nodiscard]] Syntax owner() const { return owner_; }
  /// Null for a module's.
  [[nodiscard]] const Scope* parent() const { return parent_; }
  /// The remote ones, then the others in order. Empty for a name that is declared `global` or
  /// `nonlocal`.
  [[nodiscard]] std::span<const Assignment> find(std::string_view name) const;
  /// Those of one name lie together.
  [[nodiscard]] std::span<const Assignment> assignments() const { return assignments_; }
  /// The statements `from x import *`.
  [[nodiscard]] std::span<const Syntax> star_imports() const { return star_imports_; }
  /// The assignments that may hold at `offset`, the latest first, and at most one past the limit.
  [[nodiscard]] std::vector<const Assignment*> reaching(std::string_view name,
                                                        std::uint32_t offset) const;
  /// What the methods of a class assign to `self.name`, at most one past the limit.
  [[nodiscard]] std::vector<Syntax> attribute_values(std::string_view name) const;
  /// The scope whose variable a name in this one is, or else the module's.
  [[nodiscard]] const Scope& home_of(std::string_view name) const;

 private:
  class Collector;

  Syntax owner_;
  const Scope* parent_;
  std::vector<Assignment> assignments_;
  std::vector<std::pair<std::string_view, Syntax>> attributes_;  // sorted by name
  std::vector<Syntax> star_imports_;
  std::vector<std::string_view> globals_;  // sorted
  std::vector<Span> loops_;                // the outermost, in order
};

}  // namespace schemacheck::semantic::python
