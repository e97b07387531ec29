#pragma once

// What is known about each operator of a project. Every value here owns all that it needs.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <schemacheck/report.hpp>

namespace schemacheck {

struct Reason {
  std::string message;
  FilePlace place;
};

/// A function that is bound to an operator.
struct BoundFunction {
  /// A Meta kernel is a `Kernel`. An `Effect` keeps the call, and a `vmap` rule is an `Other`.
  enum class Role : std::uint8_t { Kernel, Fake, Backward, Effect, Other };

  Role role = Role::Kernel;
  std::string key{};       ///< A kernel's dispatch key, if it is known.
  std::string function{};  ///< Empty if it was not found, or has no name.
  FilePlace place{};       ///< Of the function or, if it was not found, of the binding.
};

/// What the kernels do to an argument.
struct ArgumentProfile {
  enum class Verdict : std::uint8_t { Read, Unknown, ProbablyWritten, Written };

  std::string name;                  ///< In a schema that libtorch infers, the kernel's.
  std::optional<Verdict> verdict{};  ///< Empty if it is no tensor.
  /// The store or, for an unknown, where following stopped. Each verdict but `Read` has one.
  std::optional<Reason> reason{};
  std::string unmodelled{};  ///< The function for which an entry in `models` would help.
};

/// A result, as Python expressions over the operator's arguments. Each is empty if it is not known.
struct TensorProfile {
  std::string dtype{};
  std::string device{};
  std::string shape{};    ///< A size that is not known is `?`.
  std::string strides{};  ///< Also a memory format, or `like x` for those of `empty_like(x)`.

  bool operator==(const TensorProfile&) const = default;
};

/// Whether the fake makes a result as the kernel does.
struct ResultProfile {
  enum class Verdict : std::uint8_t { Same, Different, Unknown };

  std::optional<Verdict> verdict{};  ///< Empty if there is no fake.
  std::optional<Reason> reason{};
  std::optional<TensorProfile> kernel{};  ///< What all the kernels agree on, if anything.
  std::optional<TensorProfile> fake{};
};

struct OperatorProfile {
  std::string name;  ///< With its namespace, if that is known.
  std::string overload{};
  std::string text{};  ///< The formatted schema, under that name.
  FileOperator::Origin origin = FileOperator::Origin::Written;
  FilePlace place{};
  std::vector<BoundFunction> bindings{};
  std::vector<FilePlace> callers{};
  std::vector<ArgumentProfile> arguments{};
  std::vector<ResultProfile> results{};
  /// A `register_fake` in Python. Empty if there is a fake, or if a result is not known in full.
  std::string suggested_fake{};
};

/// Code that may define an operator, or bind a function to one, and cannot be read.
struct SkippedDefinition {
  std::string name;  ///< With `*` for each part that is not known.
  Reason reason;
};

/// Its `diagnostics` are the mistakes that keep an operator from being read.
struct ShowReport : BasicReport {
  std::vector<OperatorProfile> operators{};  ///< By name, and then by file and offset.
  std::vector<SkippedDefinition> skipped{};  ///< By file and offset.
};

}  // namespace schemacheck
