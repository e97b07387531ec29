#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <schemacheck/profile.hpp>

#include "analysis/metadata/comparison.hpp"

namespace schemacheck::analysis::metadata {

/// What both sides return, in Python.
struct Description {
  std::vector<std::optional<TensorProfile>> kernel{};  // by result
  std::vector<std::optional<TensorProfile>> fake{};
  /// The lines of a function that returns what every kernel does. Empty if any part is not known.
  std::string body{};
};

/// `names` are those of the schema's arguments in Python.
Description describe_results(const Environment& environment, const Pairing& pairing,
                             std::span<const std::string> names);

}  // namespace schemacheck::analysis::metadata
