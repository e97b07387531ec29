#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "registration/library.hpp"
#include "semantic/function.hpp"

namespace schemacheck::registration {

struct PassedArgument {
  Location where{};  // of the value
  std::string keyword{};
  Location keyword_where{};
  /// As a schema would write it, for a literal, or a visible `None` or tensor; otherwise empty.
  std::string type{};
  /// The `None` is the default of a parameter that the caller hands on untested.
  bool is_by_default = false;
};

struct PassedArguments {
  std::vector<PassedArgument> known{};
  bool has_spread = false;  // `*args` or `**kwargs` that is not known, so there may be more
};

/// The elements that Python code takes from a tuple, or puts into one.
struct Unpacking {
  std::size_t count = 0;
  bool is_open = false;  // there may be more, as for `a, *b =` or `f()[3]`
  Location where{};
  std::optional<std::int64_t> index{};  // if `count` comes from one
  std::vector<std::string> names{};     // of the elements, unless it is open
  std::string_view spread{};  // the parameter, if spreading it is all that leaves this open

  [[nodiscard]] bool fits(std::size_t length) const {
    return is_open ? count <= length : count == length;
  }
  [[nodiscard]] std::string in_words() const {
    return index ? fmt::format("asks for index {}", *index)
                 : fmt::format("unpacks {}{}", is_open ? "at least " : "", count);
  }
};

/// An expression that names an operator, and the call of it if there is one.
struct OperatorUse {
  /// Where the namespace is not known, as behind a generated module, `library` is `FromBuild`.
  /// No overload in `written` means any; `.default` is kept.
  OperatorName op;
  /// False if it is reached through a variable, whose value is a use of its own.
  bool is_spelt = true;
  Location where{};  // of the whole call
  Location callee{};
  Location statement{};  // for suppression comments
  support::Language language = support::Language::Python;
  /// The file imports a package from outside that has the namespace in its name.
  bool imports_namesake = false;
  bool is_call = true;
  bool is_sample = false;  // `opcheck` makes the call
  /// In Python: one, or one for each element of a loop that gives the call its arguments.
  std::vector<PassedArguments> calls{};
  std::optional<Unpacking> results{};
  /// In C++: the type that `typed` is given, as each function that it may be taken from.
  std::vector<const Function*> signatures{};
  Location signature_where{};
  std::optional<std::size_t> stack_size{};  // of the values that a stable ABI's call starts with
  bool is_guarded = false;                  // under `hasattr`, so the operator may be absent
  bool may_raise = false;                   // under `assertRaises`, or `try` with `except`
  bool is_scripted = false;                 // in TorchScript, which binds by its own rules
};

/// A subclass of `torch.autograd.Function`, or of `torch::autograd::Function`.
struct AutogradFunction {
  std::string name;
  const Function* forward = nullptr;
  const Function* backward = nullptr;
  bool has_setup_context = false;  // so `forward` takes no `ctx`
  const Function* setup_context = nullptr;
  /// Of a C++ `forward`, whose defaults may stand in another declaration.
  std::size_t required_parameters = 0;
};

/// A call of such a class's `apply` with nothing spread.
struct AutogradApply {
  const Function* forward = nullptr;
  Location where{};
  std::size_t arguments = 0;
};

}  // namespace schemacheck::registration
