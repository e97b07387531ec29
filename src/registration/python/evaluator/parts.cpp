#include "registration/python/evaluator/interpreter.hpp"

namespace schemacheck::registration::python::evaluator {

Part::Part(Interpreter& run) : run_(run), heap_(run.heap), paths_(run.paths), frame_(run.frame) {}

bool Part::may_register(Syntax code) {
  const Closure* const running = run_.function();
  return heap_.relevance.of(code, *frame_.variables, running != nullptr ? running->owner : nullptr);
}

Value Part::defer(std::function<Value()> compute, bool may_register, Location where) {
  const auto apart = [this, compute = std::move(compute)] {
    const Override silent(run_.is_muted, true);
    const Override state(paths_.state, Paths::State{});
    const Override depth(heap_.depth, std::size_t{0});
    const Override eager(heap_.is_eager, false);
    return compute();
  };
  return heap_.make(Lazy{apart, may_register}, where);
}

}  // namespace schemacheck::registration::python::evaluator
