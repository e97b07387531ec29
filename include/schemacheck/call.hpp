#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <schemacheck/export.hpp>
#include <schemacheck/options.hpp>
#include <schemacheck/schema.hpp>

namespace schemacheck {

struct CallArgument {
  std::string keyword{};  ///< Empty for a positional argument.
  std::string type{};     ///< As a schema writes it, such as `int[]`. Empty if unknown.
};

struct SCHEMACHECK_ABI_TAG Call {
  std::vector<CallArgument> arguments{};
  /// How many returns the caller expects. A `Tensor[]` is one return.
  std::optional<std::size_t> results{};
};

/// One argument of the schema with what fills it.
struct BoundArgument {
  Argument parameter;
  /// An index into `Call::arguments`; empty where `parameter.default_value()` is used.
  std::optional<std::size_t> argument;
};

/// A call matched to a schema, which must outlive it.
struct Binding {
  const Schema* schema = nullptr;
  std::vector<BoundArgument> arguments{};  ///< One for each of the schema's, in its order.
};

/// Why one schema cannot take a call.
struct CallMismatch {
  enum class Kind : std::uint8_t {
    TooManyArguments,
    KeywordOnly,  ///< A keyword-only argument is passed by position.
    UnknownKeyword,
    GivenTwice,
    MissingArgument,
    WrongType,
    InvalidType,  ///< The call's own type text does not parse.
    ResultCount,
  };

  const Schema* schema = nullptr;
  Kind kind = Kind::TooManyArguments;
  std::string message{};
  std::optional<std::size_t> argument{};   ///< The one at fault in `Call::arguments`.
  std::optional<std::size_t> parameter{};  ///< The one concerned in `Schema::arguments()`.
};

struct SCHEMACHECK_ABI_TAG BindResult {
  std::optional<Binding> binding;
  /// One for each candidate that was tried and failed, in order.
  std::vector<CallMismatch> mismatches;

  explicit operator bool() const noexcept { return binding.has_value(); }
};

/// Binds as a `torch.ops` call does. `options` serve to read the call's types.
SCHEMACHECK_API BindResult bind_call(const Schema& schema, const Call& call,
                                     const ParseOptions& options = {});
/// The binding would outlive the schema.
BindResult bind_call(Schema&& schema, const Call& call, const ParseOptions& options = {}) = delete;
/// Binds to the first of `overloads` that can take the call.
SCHEMACHECK_API BindResult bind_call(std::span<const Schema* const> overloads, const Call& call,
                                     const ParseOptions& options = {});

}  // namespace schemacheck
