#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/environment.hpp"

/// The domain of tracing: what code asks of tensors that have symbolic sizes and no data.
namespace schemacheck::analysis {

struct Obstacle {
  enum class Kind : std::uint8_t {
    Address,  // as `data_ptr()` and `numpy()` take
    Content,  // as `int(t)` and `if t:` need
    Item,     // a number for which a fake tensor has a symbol, and a meta tensor nothing
    Size,     // a plain one in C++, which pins the tensor's sizes
    Count,    // such as `numel()` in C++, which raises for symbolic sizes
  };

  Kind kind = Kind::Address;
  support::Location where{};
  std::string name{};                       // of the function that is called; empty for a condition
  const ir::Body* holder = nullptr;         // tells the functions apart in which obstacles stand
  std::optional<std::size_t> argument{};    // of the operator, if it is asked of one
  std::optional<support::Location> call{};  // the outermost that leads to it

  bool operator==(const Obstacle&) const = default;
};

/// How tracing calls a function.
enum class TracedAs : std::uint8_t { Kernel, SetupContext, Backward };

/// Includes those in the `backward` of each autograd function that is applied. Leaves out what a
/// test of the device may exclude, and in Python what any unknown condition may.
std::vector<Obstacle> obstacles_of(const Environment& environment, const Implementation& functions,
                                   TracedAs role);

}  // namespace schemacheck::analysis
