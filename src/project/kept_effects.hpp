#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "project/effects/analysis.hpp"
#include "support/derived.hpp"

namespace schemacheck::project {

/// The effects of an operator outlive a run, while its schema, its kernels and all that they reach
/// stay the same. Any thread may ask.
class KeptEffects {
 public:
  KeptEffects(const support::Clock& clock, const Callees& callees)
      : clock_(clock), analysis_(callees) {}

  /// Valid until the snapshot changes.
  [[nodiscard]] const Effects& of(const Operator& op) const;

 private:
  struct Entry {
    Entry(const KeptEffects& owner, const Operator& op);

    Schema schema;  // which the effects point into
    support::Revision asked = 0;
    support::Derived<Effects> effects;
  };

  const support::Clock& clock_;
  effects::Analysis analysis_;
  mutable std::mutex mutex_;
  mutable support::Revision latest_ = 0;
  mutable std::unordered_map<std::string, Entry> entries_;
};

}  // namespace schemacheck::project
