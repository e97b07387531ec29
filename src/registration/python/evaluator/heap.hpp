#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "registration/python/evaluator/budget.hpp"
#include "registration/python/evaluator/relevance.hpp"
#include "registration/python/evaluator/value.hpp"
#include "support/stable_list.hpp"

namespace schemacheck::registration::python::evaluator {

/// The most alternatives in one `Union`. With more, the value is unknown.
inline constexpr std::size_t max_alternatives = 8;

/// Owns the values of one evaluation.
class Heap {
 public:
  Heap(const Modules& all, const Names& imported)
      : modules(all), relevance(imported, all.wrappers()) {}

  template <typename Data>
  Value make(Data data, Location where) {
    return &objects_.emplace_back(Object{std::move(data), where});
  }
  Value unknown(Location where) { return make(Unknown{}, where); }
  /// An unknown value that remembers what its operands were computed from.
  Value derived(std::span<const Value> operands, Location where);
  Variables* make_variables(Variables variables = {}) {
    return &variables_.emplace_back(std::move(variables));
  }

  /// Evaluates a `Lazy` value, and returns any other, or null, as it is.
  Value force(Value value);
  /// Like `force`, but leaves a pending `Lazy` alone unless `is_eager` is set.
  Value peek(Value value);
  /// The forced values that this one may be. None of them is a `Union`.
  std::vector<Value> alternatives(Value value);
  /// A value that may be either. Real registering code wins over a fallback that does nothing.
  Value merge(Value one, Value other);

  /// Computes a value from forced operands. If one is still lazy, the result is lazy too.
  template <typename Compute>
  Value strictly(std::vector<Value> operands, Location where, Compute compute) {
    bool is_ready = true;
    bool may_register = false;
    for (Value& operand : operands) {
      operand = peek(operand);
      if (const auto* lazy = as<Lazy>(operand)) {
        is_ready = false;
        may_register = may_register || lazy->may_register;
      }
    }
    if (is_ready) return compute(operands);
    const auto later = [this, operands, compute]() mutable {
      for (Value& operand : operands) operand = force(operand);
      return compute(operands);
    };
    return make(Lazy{later, may_register}, where);
  }

  const Modules& modules;
  Budget budget;
  Relevance relevance;
  /// Set in a function that is followed to a registration.
  bool is_eager = false;
  /// How many unknown conditions the running code is under.
  std::size_t depth = 0;

 private:
  support::StableList<Object, 128> objects_;
  support::StableList<Variables, 32> variables_;
};

/// Whether the value depends on an argument, so that following a caller may make it known.
bool is_from_caller(Value value);

/// Whether two forced values are equal, if that is known.
std::optional<bool> are_equal(Value left, Value right);

}  // namespace schemacheck::registration::python::evaluator
