#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/environment.hpp"

namespace schemacheck::analysis {

/// What one `return` of a Python function gives on all the paths that reach it.
struct Returned {
  enum class Kind : std::uint8_t {
    Unknown,
    None,  // also for falling off the end
    Tensor,
    Scalar,  // a number, a bool or a string
    Tuple,
    List,
  };

  Kind kind = Kind::Unknown;
  support::Location where{};
  /// Of a tuple or a list, if their number is known.
  std::optional<std::vector<Kind>> elements{};

  bool operator==(const Returned&) const = default;
};

/// `is_tensor` says which parameters are known to receive a tensor. Empty if the body only raises.
std::vector<Returned> returns_of(const Environment& environment, const semantic::Function& function,
                                 const std::vector<bool>& is_tensor);

}  // namespace schemacheck::analysis
