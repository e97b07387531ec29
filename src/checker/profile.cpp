#include "checker/profile.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "checker/suggested_fake.hpp"
#include "rules/bindings.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::checker {
namespace {

using detail::rules::serves_as_fake;
using registration::Binding;
using support::Location;

static_assert(static_cast<int>(BoundFunction::Role::Other) ==
                  static_cast<int>(Binding::Role::Other) &&
              static_cast<int>(ArgumentProfile::Verdict::Written) ==
                  static_cast<int>(analysis::Written::Yes));

/// The bound function, preferring one with a body.
const semantic::Function* function_of(const Binding& binding) {
  if (binding.functions.empty()) return nullptr;
  const auto defined =
      std::ranges::find(binding.functions, true, &semantic::Function::is_definition);
  return defined != binding.functions.end() ? *defined : binding.functions.front();
}

Location site_of(const Binding& binding) {
  return binding.function_where.span.empty() ? binding.statement : binding.function_where;
}

std::string_view obstacle_of(const Binding& binding) {
  const semantic::Function* function = function_of(binding);
  if (binding.is_fallthrough) return "falls through";
  if (binding.convention == Binding::Convention::Stack) return "is boxed by hand";
  if (binding.may_shift_arguments()) return "is behind an adaptor that may move its arguments";
  if (function == nullptr) return "was not found";
  return function->is_definition ? "has other parameters than the schema"
                                 : "is declared, but its body was not found";
}

}  // namespace

Profiler::Profiler(const project::Project& project, std::span<const workspace::File> files,
                   Locate locate)
    : project_(project), files_(files), locate_(std::move(locate)) {}

OperatorProfile Profiler::profile(const project::Operator& op) {
  return profile(op, op.is_from_registry() ? FilePlace{} : locate_(op.locate(op.schema->span())));
}

OperatorProfile Profiler::profile(const project::Operator& op, const FilePlace& place) {
  OperatorProfile found{.name = project::QualifiedName{op.name.space, op.name.base}.display(),
                        .overload = op.name.overload,
                        .text = op.text(),
                        .origin = op.is_signature_only()
                                      ? FileOperator::Origin::Hints
                                      : static_cast<FileOperator::Origin>(op.origin()),
                        .place = place};
  for (const project::Binding* binding : op.bindings) found.bindings.push_back(describe(*binding));
  std::ranges::stable_sort(found.bindings, {}, &BoundFunction::role);
  for (const project::Use* use : project_.uses_of(op.name)) {
    // As Python reads a name: no overload means any, and `default` the one without a name.
    const std::string& overload = use->name.overload;
    if ((*use)->is_call &&
        (overload.empty() || overload == (found.overload.empty() ? "default" : found.overload)))
      found.callers.push_back(locate_((*use)->where));
  }
  const auto order = [](const FilePlace& at) { return std::tie(at.file, at.bytes.begin); };
  std::ranges::sort(found.callers, {}, order);
  const auto is_same = [&](const FilePlace& a, const FilePlace& b) { return order(a) == order(b); };
  found.callers.erase(std::unique(found.callers.begin(), found.callers.end(), is_same),
                      found.callers.end());
  add_arguments(op, found);
  add_results(op, found);
  const analysis::metadata::Description& described = description_of(op, project_);
  for (std::size_t result = 0; result < found.results.size(); ++result) {
    found.results[result].kernel = described.kernel[result];
    found.results[result].fake = described.fake[result];
  }
  found.suggested_fake = suggested_fake(op, project_);
  return found;
}

BoundFunction Profiler::describe(const project::Binding& binding) {
  const semantic::Function* function = function_of(*binding.fact);
  const bool is_kernel = binding->role == Binding::Role::Kernel;
  return {static_cast<BoundFunction::Role>(binding->role),
          std::string(is_kernel ? detail::rules::key_of(binding) : ""),
          function != nullptr ? function->name : "",
          locate_(function != nullptr ? function->where : site_of(*binding.fact))};
}

std::optional<Reason> Profiler::why_not_followed(const project::Operator& op) {
  for (const project::Binding* binding : op.bindings) {
    if ((*binding)->role != Binding::Role::Kernel || serves_as_fake(*binding) ||
        project::implementation_of(*op.schema, {{binding}}).is_whole)
      continue;
    const Location site = site_of(*binding->fact);
    const std::string_view spelt =
        (*binding)->function_where.span.in(files_[site.file].source.text());
    return Reason{fmt::format("the kernel {}{}", spelt.empty() ? "" : support::quote(spelt) + ' ',
                              obstacle_of(*binding->fact)),
                  locate_(site)};
  }
  return std::nullopt;
}

void Profiler::add_arguments(const project::Operator& op, OperatorProfile& profile) {
  const analysis::Effects& effects = project_.analyses().effects(op, analysis::Depth::Thorough);
  const std::vector<analysis::Kernel> kernels = project::implementation_of(op).kernels;
  const std::optional<Reason> unfollowed = why_not_followed(op);
  const Reason otherwise{kernels.empty() ? "no kernel for real data is bound to it in these files"
                                         : "it has more arguments than can be followed",
                         profile.place};
  for (std::size_t index = 0; index < effects.arguments.size(); ++index) {
    const analysis::Effects::OfArgument& effect = effects.arguments[index];
    ArgumentProfile& argument = profile.arguments.emplace_back(ArgumentProfile{effect.name});
    if (detail::rules::base_type(op.schema->arguments()[index].type()).kind() != TypeKind::Tensor)
      continue;
    argument.verdict = static_cast<ArgumentProfile::Verdict>(effect.written);
    if (effect.written == analysis::Written::No) continue;
    const auto& steps = effect.trail.steps;
    // The analysis cannot point at a kernel that it did not find, so that reason is made here.
    if (steps.empty() || (unfollowed && steps.back().where == kernels.front().function->where)) {
      argument.reason = unfollowed.value_or(otherwise);
    } else {
      const std::string doubt = effect.doubt.empty() ? "" : "; not certain, since " + effect.doubt;
      argument.reason = {steps.back().message + doubt, locate_(steps.back().where)};
      argument.unmodelled = effect.unmodelled;
    }
  }
}

void Profiler::add_results(const project::Operator& op, OperatorProfile& profile) {
  using enum ResultProfile::Verdict;
  profile.results.resize(op.schema->returns().size());
  const auto fake = std::ranges::find_if(
      op.bindings, [](const project::Binding* binding) { return serves_as_fake(*binding); });
  if (fake == op.bindings.end() || profile.results.empty()) return;
  const analysis::metadata::Comparison& found = project_.analyses().results(op);
  if (found.doubts.empty()) {
    const Reason otherwise{"no kernel for real data is bound to it in these files", profile.place};
    const Reason reason = project::pairing_of(op).fakes.empty()
                              ? Reason{fmt::format("the fake {}", obstacle_of(*(*fake)->fact)),
                                       locate_(site_of(*(*fake)->fact))}
                              : why_not_followed(op).value_or(otherwise);
    return std::ranges::fill(profile.results, ResultProfile{Unknown, reason}), void();
  }
  for (std::size_t result = 0; result < found.doubts.size(); ++result) {
    const auto& [message, where] = found.doubts[result];
    profile.results[result] = message.empty()
                                  ? ResultProfile{Same}
                                  : ResultProfile{Unknown, Reason{message, locate_(where)}};
  }
  // A difference without an excuse is written last, so that it wins.
  for (const bool is_excused : {true, false}) {
    for (const analysis::metadata::Difference& difference : found.differences) {
      if (difference.excuse.empty() == is_excused) continue;
      const std::string excuse = is_excused ? "; " + difference.excuse : "";
      profile.results[difference.result] = {
          Different,
          Reason{fmt::format("the fake {}{}", analysis::metadata::describe(difference, *op.schema),
                             excuse),
                 locate_(difference.fake.where)}};
    }
  }
}

}  // namespace schemacheck::checker
