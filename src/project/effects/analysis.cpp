#include "project/effects/analysis.hpp"

namespace schemacheck::project::effects {

Effects Analysis::of(const Operator& op) const {
  static_cast<void>(callees_);
  return {.arguments = std::vector<Effects::OfArgument>(op.schema->arguments().size()),
          .aliases = {}};
}

}  // namespace schemacheck::project::effects
