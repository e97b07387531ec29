#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "registration/library.hpp"
#include "semantic/function.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration {

struct DispatchKey {
  enum class Kind : std::uint8_t {
    None,        // a catch-all, or a `custom_op` for every device
    Key,         // `name` is as written, without `c10::`, `DispatchKey::` or `k`: `CUDA`
    DeviceType,  // `name` is a string such as "cuda", which the call turns into a key
    Either,      // the call takes a key or a device type, as `torch.library.impl` does
    Unknown,
  };

  Kind kind = Kind::None;
  std::string name{};
  Location where{};
};

/// Something bound to an operator. One that names several keys is several bindings.
struct Binding {
  enum class Role : std::uint8_t {
    Kernel,
    Fake,      // `register_fake` and its kin; a Meta kernel is a `Kernel` with that key
    Backward,  // `register_autograd`
    Effect,    // the call is kept, as with `_register_effectful_op` or `has_side_effect`
    Other,     // `register_vmap`, a decomposition, a lowering and the like
  };
  /// How the function receives its arguments.
  enum class Convention : std::uint8_t {
    Typed,      // C++, compared with the schema on load
    StableBox,  // `TORCH_BOX`: typed, but read from a stack of untyped words
    Stack,      // boxed by hand, or a fallthrough
    Converted,  // behind something that may change the types, but not their number
    Flattened,  // behind a template that may also spread a struct over several arguments
    Adapted,    // behind something that may change the signature
    Generated,  // named in a YAML file, whose generator may put a context before the arguments
    Python,
  };

  OperatorName op;
  Role role = Role::Kernel;
  Convention convention = Convention::Typed;
  DispatchKey key{};
  /// Each declaration, definition and overload of the bound function, in each `#if` arm. It is
  /// empty if the function was not found.
  std::vector<const Function*> functions{};
  /// The definitions among `functions` that the binding's file does not see, and only the linker
  /// finds.
  std::vector<const Function*> linked_functions{};
  /// The `setup_context` of a backward. It has no value if there is none, and is empty if that was
  /// not found.
  std::optional<std::vector<const Function*>> setup_contexts{};
  Location function_where{};         // of the expression that names it
  std::string template_arguments{};  // as that spells them
  Location statement{};              // the whole call, for suppression comments
  Branches branches{};
  torch::ReleaseGuard guard{};
  support::Language language = support::Language::Cpp;
  /// Made by the statement that defines the operator: `def` with a function, or `custom_op`.
  bool is_part_of_definition = false;
  bool is_guarded = false;      // under `hasattr` or `try`, so the operator may be absent
  bool is_conditional = false;  // in Python, under any condition that is not known
  bool may_override = false;    // by `allow_override`, so it is meant to replace another
  bool is_guessed = false;      // from the name of an unresolved macro, or of the operator
  bool is_fallthrough = false;  // it runs no code, and passes the call to the next key

  /// Whether the functions' parameters may stand at other positions than the operator's arguments.
  [[nodiscard]] bool may_shift_arguments() const {
    return convention == Convention::Flattened || convention == Convention::Adapted;
  }
};

/// A C++ function that an extension module offers to Python.
struct Export {
  LibraryNamespace module;
  std::string name;
  std::vector<const Function*> functions{};
};

}  // namespace schemacheck::registration
