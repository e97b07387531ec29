#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/environment.hpp"
#include "support/location.hpp"

namespace schemacheck::analysis::metadata {

enum class Aspect : std::uint8_t { Shape, Dtype, Device, Strides, Alias };

/// A kernel with its dispatch key.
struct Backend {
  std::string key;
  Kernel kernel{};
};

/// An operator with both of its sides.
struct Pairing {
  Schema schema;
  std::vector<Backend> backends{};
  std::vector<Kernel> fakes{};
  bool has_meta_kernels = false;  // in place of fakes, so the meta device stands for the inputs'
  bool is_inferred = false;       // so only the kernels have names for the arguments
};

/// A result that differs for an input that both sides accept.
struct Difference {
  struct Side {
    std::string value{};  // empty if it is not known whose memory the kernel returns
    support::Location where{};
  };

  Aspect aspect = Aspect::Shape;
  std::size_t result = 0;
  std::string key{};      // of the kernel
  std::string example{};  // the arguments that matter, in words; it may be empty
  Side kernel{};
  Side fake{};
  /// Why it may never matter, such as other inputs for which both agree. Empty if nothing does.
  std::string excuse{};
};

/// What the fake does, as in "gives other sizes: for `x` of shape [2, 3], the kernel returns [2]
/// and the fake [2, 1]".
std::string describe(const Difference& difference, const Schema& schema);

struct Comparison {
  /// Why a result could not be compared in full.
  struct Doubt {
    std::string message{};
    support::Location where{};
  };

  std::vector<Difference> differences{};  // at most one for each result and aspect
  std::vector<Doubt> doubts{};            // by result; empty where it was compared
};

/// Evaluates both sides on small inputs that pass their checks, for each path that can be found.
Comparison compare_results(const Environment& environment, const Pairing& pairing);

}  // namespace schemacheck::analysis::metadata
