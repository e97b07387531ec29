#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/environment.hpp"
#include "support/location.hpp"

/// The domain of memory: which arguments the kernels write, and which they return.
namespace schemacheck::analysis {

enum class Written : std::uint8_t {
  No,
  Unknown,
  Probably,  // a sign short of proof, such as a store into what is often a copy
  Yes,
};

/// The steps from an argument to a store or a `return`, outermost first.
struct Trail {
  struct Step {
    support::Location where;
    std::string message;
  };

  std::vector<Step> steps;
};

/// What all the kernels of an operator do to its arguments.
struct Effects {
  struct OfArgument {
    std::string name{};  // in an inferred schema, which has none, the kernel's
    Written written = Written::Unknown;
    bool is_used = false;  // some kernel mentions it
    /// It ends at the store, or for an unknown where following stopped, with the reason.
    Trail trail{};
    std::vector<support::Location> stores{};  // that were found; see `Depth`
    std::string doubt{};                      // why a write is only probable
    std::string unmodelled{};   // the function without a model at which following stopped
    bool is_converted = false;  // the store goes to a conversion, which may be the tensor itself
    bool stopped_at_const = false;  // and at nothing else
  };
  /// A result that shares its memory with an argument, or with an earlier result.
  struct Alias {
    std::size_t result = 0;
    std::size_t source = 0;
    bool is_of_result = false;
    bool may_be_apart = false;  // both results are views, which need not overlap
    bool is_converted = false;  // it is a copy if the tensor needs converting
    Trail trail{};
  };
  /// A change to a marked argument that may not reach the caller.
  struct Loss {
    enum class Kind : std::uint8_t { Resized, Rebound, Copied };

    Kind kind = Kind::Copied;
    std::size_t argument = 0;
    support::Location where{};
  };

  std::vector<OfArgument> arguments;  // one for each of the schema's
  std::vector<Alias> aliases;
  std::vector<Loss> losses;
};

/// `Quick` takes `const` at its word for an argument that has no mark, which cannot hide a finding
/// unless a cast drops it. Only `EveryStore` follows an argument on after it is known to be
/// written.
enum class Depth : std::uint8_t { Quick, Thorough, EveryStore };

/// `is_inferred` says that the schema's arguments have no names of their own.
Effects effects_of(const Environment& environment, const Implementation& op, bool is_inferred,
                   Depth depth = Depth::Quick);

}  // namespace schemacheck::analysis
