#pragma once

#include <map>
#include <string>
#include <vector>

#include "registration/cpp/names.hpp"
#include "syntax/cpp/directives.hpp"
#include "torch/api.hpp"

namespace schemacheck::registration::cpp {

/// Finds which releases of PyTorch compile a place, by its `#if` tests of `TORCH_VERSION_MINOR` and
/// the like. In a file that has such tests, any other `#if` makes the answer doubtful.
class ReleaseGuards {
 public:
  /// With `doubts_any_if`, an `#if` makes the answer doubtful also in a file that has no such test.
  torch::ReleaseGuard at(const Files& files, support::Location place, bool doubts_any_if = true);

 private:
  /// The conditionals of a file, once the macros of one release are defined.
  struct Reading {
    TorchVersion release;
    std::uint32_t shift = 0;  // the size of those definitions
    std::vector<syntax::cpp::Directive> lines;
  };

  std::map<support::FileId, std::vector<Reading>> readings_;
};

}  // namespace schemacheck::registration::cpp
