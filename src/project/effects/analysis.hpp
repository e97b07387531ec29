#pragma once

#include "project/callees.hpp"
#include "project/effects.hpp"
#include "project/operator.hpp"

namespace schemacheck::project::effects {

/// Follows an operator's tensors through its kernels. Any thread may call it.
class Analysis {
 public:
  explicit Analysis(const Callees& callees) : callees_(callees) {}

  [[nodiscard]] Effects of(const Operator& op) const;

 private:
  const Callees& callees_;
};

}  // namespace schemacheck::project::effects
