#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "semantic/python/module.hpp"

namespace schemacheck::semantic::python {

/// What an expression stands for, as far as imports and plain assignments tell without running
/// any code.
struct Symbol {
  enum class Is : std::uint8_t {
    Unknown,
    /// Not in the tree. `dotted` is its full name, such as `torch.library.custom_op`,
    /// `builtins.int` or `pkg._C.fill`.
    External,
    Module,     // a file or a folder of the tree, by `dotted`, `path` and `file`
    Function,   // `node` is the `Def`, whatever its decorators make of it
    Class,      // `node` is the `Class`
    Value,      // `node` is an expression that is no name, such as a call, a literal or a lambda
    Parameter,  // `node` is the `Parameter`
    Variable,   // `name` is bound in a way that only running the code can tell
  };

  Is is = Is::Unknown;
  /// From `Function` on: the attributes that are then taken, as `define` is in `lib.define`.
  std::string dotted{};
  const Module* module = nullptr;  // that holds `node`
  Syntax node{};
  /// The last variable on the way, if it is one of `module`, and whether that is a global.
  std::string_view name{};
  bool is_global = false;
  std::string path{};            // without `.py` or `/__init__.py`
  std::optional<FileId> file{};  // empty for a folder without `__init__.py`
  /// External, but inside a package of the tree: an extension module, or one that the build writes.
  bool is_generated = false;

  [[nodiscard]] bool is_external(std::string_view full_name) const {
    return is == Is::External && dotted == full_name;
  }
  /// Whether both stand for one thing, by whatever name.
  [[nodiscard]] bool is_same(const Symbol& other) const {
    return is == other.is && node == other.node && dotted == other.dotted && path == other.path;
  }
};

/// One for each assignment that may hold, as after `if` and `else`. Never empty.
using Symbols = std::vector<Symbol>;

/// Adds those that are new. Past `max_reaching`, one unknown stands for the rest.
void merge(Symbols& into, Symbols more);
/// The only symbol, leaving out a fallback of `None`; otherwise a `Variable` or unknown.
Symbol only_symbol(Symbols symbols);

}  // namespace schemacheck::semantic::python
