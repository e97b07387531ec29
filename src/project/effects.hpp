#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/location.hpp"

namespace schemacheck::project {

enum class Written : std::uint8_t {
  No,
  Unknown,
  Probably,  // a sign short of proof, such as a store into what may be a copy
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
    std::string_view name{};  // in an inferred schema, which has none, the kernel's
    Written written = Written::Unknown;
    bool is_used = false;  // some kernel mentions it
    Trail trail{};         // if written, or probably so
  };
  /// A result that is an argument, or a view of one.
  struct Alias {
    std::size_t result = 0;
    std::size_t argument = 0;
    Trail trail{};
  };

  std::vector<OfArgument> arguments;  // one for each of the schema's
  std::vector<Alias> aliases;
  /// Some kernel may be composite, and each was followed whole and calls nothing but ATen.
  bool uses_only_aten = false;
  /// A kernel plainly acts outside tensors, as by printing or by writing a file.
  bool acts_outside = false;
};

}  // namespace schemacheck::project
