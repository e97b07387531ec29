#pragma once

#include <map>
#include <unordered_map>

#include "semantic/python/modules.hpp"
#include "torch/api.hpp"

namespace schemacheck::semantic::python {

/// Finds which releases of PyTorch reach a place, by the tests of `torch.__version__` and the
/// `hasattr` calls around it and before it.
class ReleaseGuards {
 public:
  explicit ReleaseGuards(const Modules& modules) : modules_(modules) {}

  torch::ReleaseGuard at(Location place);

 private:
  /// What holds where a condition comes out as `truth`.
  torch::ReleaseGuard given(const Module& module, Syntax condition, bool truth);
  torch::ReleaseGuard after_exits(const Module& module, Syntax block, std::uint32_t offset);

  const Modules& modules_;
  std::map<std::pair<const void*, bool>, torch::ReleaseGuard> conditions_;
  /// For each block, what holds from the end of each statement that may leave it.
  std::unordered_map<const void*, std::map<std::uint32_t, torch::ReleaseGuard>> exits_;
};

}  // namespace schemacheck::semantic::python
