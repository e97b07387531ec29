#pragma once

#include "project/callees.hpp"
#include "project/effects.hpp"
#include "project/effects/lookups.hpp"
#include "project/operator.hpp"
#include "support/derived.hpp"

namespace schemacheck::project::effects {

/// Follows an operator's tensors through its kernels. Any thread may call it.
class Analysis {
 public:
  Analysis(const support::Clock& clock, const Callees& callees)
      : callees_(callees), lookups_(clock) {}

  [[nodiscard]] Effects of(const Operator& op) const;

 private:
  const Callees& callees_;
  mutable Lookups lookups_;
};

}  // namespace schemacheck::project::effects
