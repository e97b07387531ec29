#include "project/kept_effects.hpp"

#include <iterator>

#include <fmt/format.h>

namespace schemacheck::project {
namespace {

/// The operator of the current model that this thread is asking about.
thread_local const Operator* asked_operator = nullptr;

/// All that the analysis reads of an operator. A function that is read again has a new serial, so
/// an entry that is found never depends on one that is gone.
std::string effects_key(const Operator& op) {
  std::string key = fmt::format("{} {}", static_cast<int>(op.origin()), op.schema->text());
  for (const Binding* binding : op.bindings) {
    const registration::Binding& bound = *binding->fact;
    if (bound.role != registration::Binding::Role::Kernel) continue;
    fmt::format_to(std::back_inserter(key), "\n{} {}", static_cast<int>(bound.convention),
                   bound.key.name);
    for (const semantic::Function* function : bound.functions) {
      fmt::format_to(std::back_inserter(key), " {}", function->serial);
    }
  }
  return key;
}

}  // namespace

KeptEffects::Entry::Entry(const KeptEffects& owner, const Operator& op)
    : schema(*op.schema), effects(owner.clock_, [this, &owner] {
        Operator own = *asked_operator;
        own.schema = &schema;
        return owner.analysis_.of(own);
      }) {}

const Effects& KeptEffects::of(const Operator& op) const {
  std::string key = effects_key(op);
  std::unique_lock lock(mutex_);
  if (latest_ != clock_.now()) {
    std::erase_if(entries_, [this](const auto& entry) { return entry.second.asked != latest_; });
    latest_ = clock_.now();
  }
  Entry& entry = entries_.try_emplace(std::move(key), *this, op).first->second;
  entry.asked = latest_;
  lock.unlock();
  asked_operator = &op;
  return entry.effects.get();
}

}  // namespace schemacheck::project
