#include "analysis/engine.hpp"

namespace schemacheck::analysis {

Engine::Engine(const Environment& its_environment, Domain& its_domain, std::size_t max_steps)
    : environment(its_environment),
      domain(its_domain),
      concretise(values, 1,
                 [this](Value value) {
                   return value->is(Kind::Parameter) ? concretise(value->actual) : value;
                 }),
      limit(max_steps) {
  values.keeps_numbers = domain.follows_values();
}

}  // namespace schemacheck::analysis
