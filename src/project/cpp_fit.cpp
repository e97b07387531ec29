#include "project/cpp_fit.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <schemacheck/format.hpp>

#include "project/cpp_signature.hpp"
#include "support/quote.hpp"

namespace schemacheck::project {
namespace {

using Convention = registration::Binding::Convention;

/// A function that the binding may name.
struct Candidate {
  const semantic::Function* function;
  std::optional<Misfit> misfit;
};

/// Whether every build that has the function surely has the binding too.
bool is_always_bound(const semantic::Function& function, const registration::Binding& binding) {
  return std::ranges::all_of(binding.branches, [&](semantic::Branch branch) {
    return std::ranges::count(function.branches, branch) > 0;
  });
}

/// Tells a definition that has drifted from its declaration from a mere namesake.
bool share_most_names(const semantic::Function& declared, const semantic::Function& defined) {
  const auto is_shared = [&](const semantic::Parameter& parameter) {
    return std::ranges::count(defined.parameters, parameter.name, &semantic::Parameter::name) > 0;
  };
  return 2 * std::ranges::count_if(declared.parameters, is_shared) >=
         std::ssize(declared.parameters);
}

/// A misfit is harmless beside an overload that fits. If none fits, the first is reported.
/// Otherwise only those are whose `#if` arm has no fitting overload.
std::vector<Misfit> misfits_by_arm(const std::vector<Candidate>& candidates,
                                   const registration::Binding& binding) {
  std::vector<const semantic::Function*> settled;
  for (const Candidate& candidate : candidates) {
    if (!candidate.misfit) settled.push_back(candidate.function);
  }
  const bool some_fit = !settled.empty();
  std::vector<Misfit> misfits;
  for (const auto& [function, misfit] : candidates) {
    const semantic::Branches& branches = function->branches;
    const auto is_elsewhere = [&](const semantic::Function* other) {
      return are_exclusive_arms(branches, other->branches);
    };
    if (!misfit || !std::ranges::all_of(settled, is_elsewhere)) continue;
    // A definition in another file is stale whether or not its arm is ever linked with the binding.
    const bool is_stale_arm =
        some_fit && std::ranges::count(binding.linked_functions, function) > 0;
    if (some_fit && !is_stale_arm && !is_always_bound(*function, binding)) continue;
    misfits.emplace_back(*misfit).is_of_one_arm = is_stale_arm;
    settled.push_back(function);
  }
  return misfits;
}

/// `def` with a kernel parses leniently, so `double x` there is a type variable.
std::optional<Misfit> type_variable_in(const Schema& schema) {
  for (const Range<Argument> arguments : {schema.arguments(), schema.returns()}) {
    for (const Argument argument : arguments) {
      Type type = argument.type();
      while (type.elements().size() == 1) type = type.elements().front();
      if (type.kind() != TypeKind::Variable) continue;
      return Misfit{
          .reason = fmt::format("{} is not a schema type", support::quote(type.name())),
          .harm = std::string(refused_on_load),
          .in_schema = type.span(),
          .help =
              "a schema writes `int` for `int64_t`, `float` for `double` and `str` for a string"};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Misfit> cpp_misfits(const Schema& schema, const registration::Binding& binding) {
  if (binding.language != support::Language::Cpp || binding.convention == Convention::Stack)
    return {};
  if (binding.is_part_of_definition) {
    if (std::optional<Misfit> variable = type_variable_in(schema)) return {std::move(*variable)};
  }
  if (binding.convention == Convention::Adapted) return {};
  std::vector<Candidate> seen;     // what the compiler may bind
  std::vector<Candidate> defined;  // what the linker may find for it
  for (const semantic::Function* function : binding.functions) {
    if (are_exclusive_arms(function->branches, binding.branches)) continue;
    const Candidate candidate{function, cpp_misfit(schema, *function, binding.convention)};
    const bool is_linked = std::ranges::count(binding.linked_functions, function) > 0;
    const auto is_its_declaration = [&](const Candidate& one) {
      return share_most_names(*one.function, *function);
    };
    const bool has_drifted = is_linked && std::ranges::any_of(seen, is_its_declaration);
    if (function->is_definition && (!candidate.misfit || has_drifted)) defined.push_back(candidate);
    if (!is_linked) seen.push_back(candidate);
  }
  std::vector<Misfit> misfits = misfits_by_arm(seen, binding);
  const auto is_template = [](const Candidate& one) { return one.function->is_template; };
  if (!misfits.empty() || std::ranges::any_of(seen, is_template)) return misfits;
  misfits = misfits_by_arm(defined, binding);
  for (Misfit& misfit : misfits) {
    misfit.harm =
        "the declaration fits but this definition is of another function, so the library cannot "
        "be loaded";
  }
  return misfits;
}

}  // namespace schemacheck::project
