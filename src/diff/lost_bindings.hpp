#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "diff/pairing.hpp"

namespace schemacheck::diff {

/// Finds what an operator could do in the old version and no longer can: be traced, be
/// differentiated, or run on a device.
class LostBindings {
 public:
  LostBindings(const Version& before, const Version& after);

  struct Loss {
    std::string what;  // such as `fake` or `CUDA kernel`
    std::string advice;
    support::Location where;  // of the binding, in the old version
  };

  [[nodiscard]] std::vector<Loss> of(Pair pair) const;

 private:
  const project::Project* before_;
  const project::Project* after_;
  std::map<const registration::Definition*, const project::Operator*> olds_;
  std::multimap<std::string, const project::Binding*, std::less<>> news_;  // by `op.overload`
};

}  // namespace schemacheck::diff
