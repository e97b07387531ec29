#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "registration/library.hpp"
#include "semantic/function.hpp"

namespace schemacheck::registration {

struct PassedArgument {
  Location where{};  // of the value
  std::string keyword{};
  Location keyword_where{};
  /// As a schema would write it, for a literal or a visible `None`; otherwise empty.
  std::string type{};
  /// The `None` is the default of a parameter that the caller hands on untested.
  bool is_by_default = false;
};

/// A Python expression that names an operator, and the call of it if there is one.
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
  bool is_call = true;
  bool is_sample = false;  // `opcheck` makes the call
  std::vector<PassedArgument> arguments{};
  bool has_spread = false;  // `*args` or `**kwargs`, so `arguments` is only some
  /// How many results the caller unpacks, and whether it may take more: `a, *b =` or `f()[3]`.
  std::optional<std::size_t> results{};
  bool takes_more_results = false;
  std::optional<std::int64_t> index{};  // if `results` comes from one
  Location results_where{};
  bool is_guarded = false;   // under `hasattr`, so the operator may be absent
  bool may_raise = false;    // under `assertRaises`, or `try` with `except`
  bool is_scripted = false;  // in TorchScript, which binds by its own rules
};

/// A subclass of `torch.autograd.Function`.
struct AutogradFunction {
  std::string name;
  const Function* forward = nullptr;
  const Function* backward = nullptr;
  bool has_setup_context = false;  // so `forward` takes no `ctx`
};

/// A call of such a class's `apply` with nothing spread.
struct AutogradApply {
  const Function* forward = nullptr;
  Location where{};
  std::size_t arguments = 0;
};

}  // namespace schemacheck::registration
