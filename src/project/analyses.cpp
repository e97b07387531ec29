#include "project/analyses.hpp"

#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace schemacheck::project {
namespace {

using analysis::Kernel;

/// Empty if the dispatcher cannot call the function in a way that is followed.
std::optional<Kernel> kernel_of(const Schema& schema, const registration::Binding& binding,
                                const semantic::Function& function) {
  const std::string_view first =
      function.parameters.empty() ? std::string_view() : function.parameters[0].type.spelling;
  if (!function.is_definition) return std::nullopt;
  if (first.find("StableIValue") != std::string_view::npos)
    return Kernel{&function, Kernel::Convention::Stack};
  const bool has_extra = first.ends_with("DispatchKeySet") || function.is_method;
  const bool fits = function.language == support::Language::Python ||
                    function.parameters.size() == schema.arguments().size() + (has_extra ? 1 : 0);
  if (!fits || binding.convention == registration::Binding::Convention::Stack) return std::nullopt;
  return Kernel{&function, has_extra ? Kernel::Convention::AfterFirst : Kernel::Convention::Plain};
}

/// A function that is read again has a new serial, so a key never names one that is gone.
std::string key_of(const analysis::Implementation& op) {
  std::string key = fmt::format("{} {}\n", op.is_whole, op.schema.text());
  for (const Kernel& kernel : op.kernels)
    fmt::format_to(std::back_inserter(key), " {}", kernel.function->serial);
  return key;
}

}  // namespace

analysis::Implementation implementation_of(const Schema& schema,
                                           std::span<const Binding* const> bindings) {
  analysis::Implementation found{schema};
  for (const Binding* bound : bindings) {
    const registration::Binding& binding = *bound->fact;
    bool has_kernel = false;
    for (const semantic::Function* function : binding.functions) {
      const std::optional<Kernel> kernel = kernel_of(schema, binding, *function);
      has_kernel |= kernel.has_value();
      if (kernel && std::ranges::count(found.kernels, function, &Kernel::function) == 0)
        found.kernels.push_back(*kernel);
    }
    found.is_whole &= has_kernel && !binding.may_shift_arguments();
  }
  return found;
}

analysis::Implementation implementation_of(const Operator& op) {
  std::vector<const Binding*> kernels = op.bindings;
  std::erase_if(kernels, [](const Binding* binding) {
    const std::string& key = (*binding)->key.name;
    return (*binding)->role != registration::Binding::Role::Kernel || key == "Meta" ||
           key == "meta";
  });
  return implementation_of(*op.schema, kernels);
}

template <typename Result>
const Result& Analyses::Cache<Result>::get(const support::Clock& clock, std::string key,
                                           std::function<Result()> compute) {
  std::unique_lock lock(mutex_);
  if (latest_ != clock.now()) {
    std::erase_if(entries_, [this](const auto& entry) { return entry.second.asked != latest_; });
    latest_ = clock.now();
  }
  Entry& entry = entries_.try_emplace(std::move(key), clock, std::move(compute)).first->second;
  entry.asked = latest_;
  lock.unlock();
  return entry.result.get();
}

const analysis::Effects& Analyses::effects(const Operator& op, analysis::Depth depth) const {
  const analysis::Implementation kernels = implementation_of(op);
  const bool is_inferred = op.origin() == registration::Origin::Kernel;
  return effects_.get(
      environment_.clock,
      fmt::format("{} {} {}", is_inferred, static_cast<int>(depth), key_of(kernels)),
      [this, kernels, is_inferred, depth] {
        return effects_of(environment_, kernels, is_inferred, depth);
      });
}

const analysis::Conduct& Analyses::conduct(const analysis::Implementation& kernels) const {
  return conducts_.get(environment_.clock, key_of(kernels),
                       [this, kernels] { return conduct_of(environment_, kernels); });
}

const std::vector<analysis::Returned>& Analyses::returns(const semantic::Function& function,
                                                         const std::vector<bool>& is_tensor) const {
  std::string key = fmt::format("{} ", function.serial);
  for (const bool one : is_tensor) key += one ? 'T' : '?';
  return returns_.get(environment_.clock, std::move(key), [this, &function, is_tensor] {
    return returns_of(environment_, function, is_tensor);
  });
}

}  // namespace schemacheck::project
