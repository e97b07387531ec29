#include "project/analyses.hpp"

#include <iterator>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "models/names.hpp"
#include "project/cpp_adapted.hpp"
#include "project/cpp_signature.hpp"
#include "support/search.hpp"
#include "support/text.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::project {
namespace {

using analysis::Kernel;

/// Empty if the dispatcher cannot call the function in a way that is followed.
using Convention = registration::Binding::Convention;

/// A YAML file names all the overloads at once, and C++ chooses the one that takes the arguments.
std::vector<const semantic::Function*> functions_for(const Schema& schema,
                                                     const registration::Binding& binding) {
  if (binding.convention != Convention::Generated) return binding.functions;
  std::vector<const semantic::Function*> chosen = binding.functions;
  std::erase_if(chosen,
                [&](const auto* one) { return adapted_argument_misfit(schema, *one).has_value(); });
  const auto is_inexact = [&](const auto* one) {
    return cpp_misfit(schema, *one, Convention::Typed).has_value();
  };
  if (!std::ranges::all_of(chosen, is_inexact)) std::erase_if(chosen, is_inexact);
  return chosen;
}

std::optional<Kernel> kernel_of(const Schema& schema, const registration::Binding& binding,
                                const semantic::Function& function) {
  const std::string_view first =
      function.parameters.empty() ? std::string_view() : function.parameters[0].type.spelling;
  if (!function.is_definition) return std::nullopt;
  if (first.find("StableIValue") != std::string_view::npos)
    return Kernel{&function, Kernel::Convention::Stack};
  const bool has_extra =
      first.ends_with("DispatchKeySet") || function.is_method ||
      (binding.convention == Convention::Generated &&
       function.parameters.size() > schema.arguments().size() &&
       function.parameters[0].type.is_reference && !function.parameters[0].type.is_const &&
       !support::contains(function.parameters[0].type.resolved, "Tensor"));
  const bool fits = function.language == support::Language::Python ||
                    function.parameters.size() == schema.arguments().size() + (has_extra ? 1 : 0);
  if (!fits || binding.convention == Convention::Stack) return std::nullopt;
  Kernel kernel{&function, has_extra ? Kernel::Convention::AfterFirst : Kernel::Convention::Plain};
  // Brackets may hold commas of their own.
  const bool is_flat = binding.template_arguments.find_first_of("<(") == std::string::npos;
  for (const std::string_view given : support::split(binding.template_arguments, ",")) {
    const bool is_flag = is_flat && (given == "true" || given == "false");
    kernel.flags.push_back(is_flag ? std::optional(given == "true") : std::nullopt);
  }
  return kernel;
}

/// A function that is read again has a new serial, so a key never names one that is gone.
std::string cache_key(const analysis::Implementation& op) {
  std::string key = fmt::format("{} {} {}\n", op.is_whole, op.is_generated, op.schema.text());
  for (const Kernel& kernel : op.kernels) {
    fmt::format_to(std::back_inserter(key), " {}", kernel.function->serial);
    for (const std::optional<bool> flag : kernel.flags) key += !flag ? '?' : *flag ? 'T' : 'F';
  }
  return key;
}

std::string cache_key(const analysis::metadata::Pairing& pairing) {
  std::string key = cache_key({pairing.schema, pairing.fakes, {}, pairing.has_meta_kernels});
  for (const analysis::metadata::Backend& backend : pairing.backends) {
    key += backend.key + cache_key({pairing.schema, {backend.kernel}});
  }
  return key;
}

bool is_meta_kernel(const Binding* binding) {
  return (*binding)->role == registration::Binding::Role::Kernel && key_of(*binding) == "Meta";
}

/// A fake in Python replaces a Meta kernel.
std::vector<const Binding*> fakes_of(const Operator& op) {
  std::vector<const Binding*> fakes;
  std::ranges::copy_if(op.bindings, std::back_inserter(fakes), [](const Binding* binding) {
    return (*binding)->role == registration::Binding::Role::Fake;
  });
  // A `triton_op` is its own fake, unless it gets another.
  if (fakes.size() > 1)
    std::erase_if(fakes, [](const Binding* binding) {
      return (*binding)->is_part_of_definition && (*binding)->functions.empty();
    });
  if (fakes.empty()) std::ranges::copy_if(op.bindings, std::back_inserter(fakes), is_meta_kernel);
  return fakes;
}

/// Empty unless all of them can be followed.
std::vector<Kernel> whole_kernels(const Operator& op, std::span<const Binding* const> bindings) {
  analysis::Implementation found = implementation_of(*op.schema, bindings);
  return found.is_whole ? std::move(found.kernels) : std::vector<Kernel>();
}

}  // namespace

analysis::Implementation implementation_of(const Schema& schema,
                                           std::span<const Binding* const> bindings) {
  analysis::Implementation found{schema};
  for (const Binding* bound : bindings) {
    const registration::Binding& binding = *bound->fact;
    if (binding.is_fallthrough) continue;
    bool has_kernel = false;
    for (const semantic::Function* function : functions_for(schema, binding)) {
      const std::optional<Kernel> kernel = kernel_of(schema, binding, *function);
      has_kernel |= kernel.has_value();
      if (kernel && std::ranges::count(found.kernels, *kernel) == 0)
        found.kernels.push_back(*kernel);
    }
    found.is_generated |= binding.convention == Convention::Generated;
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
  analysis::Implementation found = implementation_of(*op.schema, kernels);
  found.fakes = whole_kernels(op, fakes_of(op));
  return found;
}

analysis::metadata::Pairing pairing_of(const Operator& op) {
  const std::vector<const Binding*> fakes = fakes_of(op);
  analysis::metadata::Pairing pairing{
      .schema = *op.schema,
      .fakes = whole_kernels(op, fakes),
      .has_meta_kernels = !fakes.empty() && is_meta_kernel(fakes[0]),
      .is_inferred = op.origin() == registration::Origin::Kernel};
  std::map<std::string_view, std::vector<const Binding*>> by_key;
  for (const Binding* binding : op.bindings) {
    const std::string_view key = key_of(*binding);
    const bool computes = key.empty() || key.starts_with("Composite") || key == "BackendSelect" ||
                          (torch::is_device_key(key) && torch::device_part(key) == key);
    if ((*binding)->role == registration::Binding::Role::Kernel && computes && key != "Meta")
      by_key[key].push_back(binding);
  }
  for (const auto& [key, bindings] : by_key) {
    // Each build has one of them, and the fake serves all builds.
    for (const Kernel& kernel : whole_kernels(op, bindings)) {
      pairing.backends.push_back({std::string(key), kernel});
    }
  }
  const bool is_own_fake =
      fakes.size() == 1 && (*fakes[0])->is_part_of_definition && (*fakes[0])->functions.empty();
  if (is_own_fake && pairing.backends.size() == 1) pairing.fakes = {pairing.backends[0].kernel};
  return pairing;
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
      fmt::format("{} {} {}", is_inferred, static_cast<int>(depth), cache_key(kernels)),
      [this, kernels, is_inferred, depth] {
        return effects_of(environment_, kernels, is_inferred, depth);
      });
}

const analysis::Conduct& Analyses::conduct(const analysis::Implementation& kernels) const {
  return conducts_.get(environment_.clock, cache_key(kernels),
                       [this, kernels] { return conduct_of(environment_, kernels); });
}

const analysis::metadata::Comparison& Analyses::results(const Operator& op) const {
  static const analysis::metadata::Comparison nothing;
  if (op.schema->returns().size() == 0 || fakes_of(op).empty()) return nothing;
  const analysis::metadata::Pairing pairing = pairing_of(op);
  if (pairing.fakes.empty() || pairing.backends.empty()) return nothing;
  return results_.get(environment_.clock, cache_key(pairing),
                      [this, pairing] { return compare_results(environment_, pairing); });
}

const analysis::metadata::Description& Analyses::description(
    const Operator& op, const std::vector<std::string>& names) const {
  const analysis::metadata::Pairing pairing = pairing_of(op);
  return descriptions_.get(environment_.clock, cache_key(pairing), [this, pairing, names] {
    return describe_results(environment_, pairing, names);
  });
}

const std::vector<analysis::Obstacle>& Analyses::obstacles(
    const analysis::Implementation& functions, analysis::TracedAs role) const {
  return obstacles_.get(
      environment_.clock, fmt::format("{} {}", static_cast<int>(role), cache_key(functions)),
      [this, functions, role] { return obstacles_of(environment_, functions, role); });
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
