#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "project/cpp_fit.hpp"
#include "project/cpp_signature.hpp"
#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "rules/unbuilt_files.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule kernel_mismatch_rule{
    .code = "kernel-mismatch",
    .group = "kernel",
    .summary =
        "A C++ or Python kernel that PyTorch would refuse, or that would misread its arguments",
    .harm =
        "PyTorch compares each C++ kernel with its schema when the library loads. A mismatch "
        "aborts the process, and Python cannot catch it. A `TORCH_BOX` kernel loads, and reads the "
        "bits of one type as another. A Python kernel raises when it is called.",
    .bad = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, int radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x",
    .good = R"x(// ops.cpp
at::Tensor blur(const at::Tensor& x, double radius);
TORCH_LIBRARY(lab, m) { m.def("blur(Tensor x, float radius) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("blur", blur); })x",
    .limits =
        "A type that is not known matches anything. A kernel is not checked if it is boxed by "
        "hand, or is behind an adaptor or a decorator that cannot be followed. Nor is it if the "
        "operator has more than 16 definitions. A mismatch is only a warning behind a converting "
        "adaptor such as `wrap<&f>`, or behind a macro that is not in the project. It is also a "
        "warning if a Python kernel fails only some calls, or has the operator's names in another "
        "order. If another file binds a matching C++ kernel to the same dispatch key, it is a "
        "warning. If the build also leaves this file out, it is a note. Two C++ kernels of one "
        "operator that differ in their types, as `Tensor` and `const Tensor&` do, get a warning, "
        "since they may never be loaded together.",
};

namespace {

std::string kernel_headline(const project::Binding& binding, const project::Operator& op,
                            const project::Misfit& misfit) {
  return fmt::format(
      "the kernel of {} does not fit its {}: {}", support::quote(binding.name.display()),
      op.origin() == registration::Origin::Hints ? "type hints" : "schema", misfit.reason);
}

/// Where the build chooses the schema, it may choose the function to go with it.
bool some_pairing_fits(const registration::Binding& binding, const Variants& variants) {
  registration::Binding single = binding;
  return std::ranges::any_of(binding.functions, [&](const semantic::Function* function) {
    single.functions = {function};
    return std::ranges::any_of(variants, [&](const project::Operator* op) {
      return project::cpp_misfits(*op->schema, single).empty();
    });
  });
}

/// Whether another file binds a kernel that fits, to a key that this binding's file also takes.
/// A build then has only one of the two.
bool has_fitting_rival(const project::Binding& binding, const project::Operator& op) {
  const auto is_contested = [&](std::string_view key) {
    return !key.empty() && std::ranges::any_of(op.bindings, [&](const project::Binding* own) {
      return own->unit == binding.unit && key_of(*own) == key;
    });
  };
  return std::ranges::any_of(op.bindings, [&](const project::Binding* other) {
    return other->unit != binding.unit && (*other)->language == support::Language::Cpp &&
           !(*other)->functions.empty() && is_contested(key_of(*other)) &&
           std::ranges::all_of(project::cpp_misfits(*op.schema, *other->fact),
                               &project::Misfit::is_of_one_arm);
  });
}

void doubt_if_guessed(const project::Binding& binding, Report& report) {
  if (!binding->is_guessed) return;
  report.severity(Severity::Warning)
      .note("the macro that binds it is not in the project, and may adapt it");
}

void check_cpp_kernel(const project::Binding& binding, const Variants& variants,
                      UnbuiltFiles& unbuilt, Reporter& reporter) {
  const project::Operator& op = *variants.front();
  const std::vector<project::Misfit> misfits = project::cpp_misfits(*op.schema, *binding.fact);
  if (misfits.empty() || (variants.size() > 1 && some_pairing_fits(*binding.fact, variants)))
    return;
  for (const project::Misfit& misfit : misfits) {
    const std::string headline = kernel_headline(binding, op, misfit);
    if (misfit.in_function == support::Location{} && !op.is_from_registry()) {
      Report report = reporter.report(op.locate(misfit.in_schema), headline);
      report.kind(kind_of(misfit, *op.schema)).note(misfit.harm).help(misfit.help);
      doubt_if_guessed(binding, report);
      continue;
    }
    Report report = reporter.report(binding->function_where, headline);
    explain(report, op, misfit);
    report.also(misfit.in_function, "the kernel");
    doubt_if_guessed(binding, report);
    if (!misfit.is_certain || misfit.is_of_one_arm) {
      report.severity(Severity::Warning);
    } else if (has_fitting_rival(binding, op)) {
      report.severity(Severity::Warning)
          .note("another file binds one that fits, so this may be a stale copy")
          .harmless(unbuilt.excuse(binding));
    }
    if (misfit.in_function.file == binding->function_where.file) report.fix(misfit.fix);
  }
}

/// The function of a binding whose C++ type the dispatcher records, if that is plain.
const semantic::Function* typed_kernel(const project::Binding& binding,
                                       const project::Operator& op) {
  const bool is_plain = binding->language == support::Language::Cpp &&
                        binding->convention == registration::Binding::Convention::Typed &&
                        !binding->is_guessed &&
                        binding->functions.size() == binding->linked_functions.size() + 1;
  return is_plain && !project::cpp_misfit(*op.schema, *binding->functions[0], binding->convention)
             ? binding->functions[0]
             : nullptr;
}

/// Each of an operator's C++ kernels must have the type of the first that is loaded with it.
void check_signature(const project::Binding& binding, const project::Operator& op,
                     Reporter& reporter) {
  constexpr std::size_t most_bindings = 64;
  const semantic::Function* const kernel =
      op.bindings.size() <= most_bindings ? typed_kernel(binding, op) : nullptr;
  for (const project::Binding* other : op.bindings) {
    if (kernel == nullptr || other == &binding) return;
    // Kernels for one key are for different builds.
    if (key_of(*other) == key_of(binding) ||
        are_exclusive_arms((*other)->branches, binding->branches))
      continue;
    const semantic::Function* const first = typed_kernel(*other, op);
    if (first == nullptr) continue;
    const auto types = project::signature_difference(*kernel, *first);
    if (!types) return;
    reporter
        .report(binding->function_where,
                fmt::format("the kernel of {} has {} where another of its kernels has {}",
                            support::quote(binding.name.display()),
                            support::quote(types->first->spelling),
                            support::quote(types->second->spelling)))
        .kind("signature")
        .severity(Severity::Warning)
        .note("PyTorch refuses to load two kernels of one operator that differ in their C++ types")
        .also(types->first->where, "the kernel")
        .also(types->second->where, "the other kernel");
    return;
  }
}

void check_python_kernel(const project::Binding& binding, const Variants& variants,
                         const PythonFit& fit, Reporter& reporter) {
  for (const semantic::Function* function : plain_functions(binding)) {
    const auto misfit = fit.misfit(variants, *function);
    if (!misfit) continue;
    const project::Operator& op = *variants.front();
    Report report = reporter.report(misfit->in_function, kernel_headline(binding, op, *misfit));
    explain(report.fix(misfit->fix), op, *misfit);
    if (!misfit->fails_always) report.severity(Severity::Warning);
  }
}

}  // namespace

void check_kernel_mismatch(const project::Project& project, Reporter& reporter) {
  UnbuiltFiles unbuilt(project);
  const PythonFit fit(project, project::PythonRole::Kernel);
  for (const project::Binding& binding : project.bindings()) {
    if (binding->role != Role::Kernel) continue;
    const Variants variants = variants_for(binding, project);
    if (variants.empty() || variants.front()->origin() == registration::Origin::Signature) continue;
    if (binding->language == support::Language::Cpp) {
      check_cpp_kernel(binding, variants, unbuilt, reporter);
      if (variants.size() == 1) check_signature(binding, *variants.front(), reporter);
    } else if (!serves_as_fake(binding)) {
      check_python_kernel(binding, variants, fit, reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules
