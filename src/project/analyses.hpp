#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>

#include "analysis/conduct.hpp"
#include "analysis/memory.hpp"
#include "analysis/metadata/description.hpp"
#include "analysis/returns.hpp"
#include "analysis/tracing.hpp"
#include "project/operator.hpp"
#include "support/derived.hpp"

namespace schemacheck::project {

analysis::Implementation implementation_of(const Schema& schema,
                                           std::span<const Binding* const> bindings);
/// The operator with the kernels that the dispatcher can call on real data.
analysis::Implementation implementation_of(const Operator& op);
/// The operator with its fakes, and its kernels by key. Either may be missing.
analysis::metadata::Pairing pairing_of(const Operator& op);

/// The results of the analyses. Each outlives a run, while its functions and all that they reach
/// stay the same, and is valid until the snapshot changes. Any thread may ask.
class Analyses {
 public:
  explicit Analyses(const analysis::Environment& environment) : environment_(environment) {}

  [[nodiscard]] const analysis::Effects& effects(
      const Operator& op, analysis::Depth depth = analysis::Depth::Quick) const;
  [[nodiscard]] const analysis::Conduct& conduct(const analysis::Implementation& kernels) const;
  [[nodiscard]] const analysis::Conduct& conduct(const Operator& op) const {
    return conduct(implementation_of(op));
  }
  [[nodiscard]] const std::vector<analysis::Obstacle>& obstacles(
      const analysis::Implementation& functions, analysis::TracedAs role) const;
  [[nodiscard]] const std::vector<analysis::Returned>& returns(
      const semantic::Function& function, const std::vector<bool>& is_tensor) const;
  /// Empty unless the operator has a fake and a kernel that can be followed.
  [[nodiscard]] const analysis::metadata::Comparison& results(const Operator& op) const;
  /// `names` are those of the operator's arguments in Python.
  [[nodiscard]] const analysis::metadata::Description& description(
      const Operator& op, const std::vector<std::string>& names) const;

 private:
  template <typename Result>
  class Cache {
   public:
    /// `key` tells all that `compute` holds. What no run asks for is dropped after the next.
    const Result& get(const support::Clock& clock, std::string key,
                      std::function<Result()> compute);

   private:
    struct Entry {
      Entry(const support::Clock& clock, std::function<Result()> compute)
          : result(clock, std::move(compute)) {}

      support::Derived<Result> result;
      support::Revision asked = 0;
    };

    std::mutex mutex_;
    support::Revision latest_ = 0;
    std::unordered_map<std::string, Entry> entries_;
  };

  analysis::Environment environment_;
  mutable Cache<analysis::Effects> effects_;
  mutable Cache<analysis::Conduct> conducts_;
  mutable Cache<std::vector<analysis::Obstacle>> obstacles_;
  mutable Cache<std::vector<analysis::Returned>> returns_;
  mutable Cache<analysis::metadata::Comparison> results_;
  mutable Cache<analysis::metadata::Description> descriptions_;
};

}  // namespace schemacheck::project
