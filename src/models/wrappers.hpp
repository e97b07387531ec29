#pragma once

#include <span>
#include <string>
#include <vector>

namespace schemacheck::models {

struct Entry;

/// A Python function that defines an operator. From `library` to `schema`, each member names one
/// of its parameters, or is empty.
struct Wrapper {
  std::string function{};  // may have `*` for any text
  /// The namespace, if the operator's name has none. `{PACKAGE}` is the function's top package.
  std::string space{};
  std::string library{};
  std::string name{};    // without it, the operator is named after the kernel
  std::string kernel{};  // without it, the call gives a decorator, or is one
  std::string mutates_args{};
  std::string fake{};
  std::string schema{};  // `*` for whichever argument holds one; the function then binds nothing
  std::vector<std::string> positional{};  // its parameters in order
};

/// An attribute that is `like` a namespace of `torch.ops`.
struct NamespaceAlias {
  std::string attribute;
  std::string space;
};

/// The entries that say how Python code registers and reaches operators.
struct Wrappers {
  /// A project's own entries, and behind them the built-in ones.
  explicit Wrappers(std::span<const Entry> entries = {});

  std::vector<Wrapper> functions;
  std::vector<NamespaceAlias> namespaces;
};

/// The entry for a function that a setting gives by its last or full name.
Entry entry_of(const Wrapper& wrapper);

}  // namespace schemacheck::models
