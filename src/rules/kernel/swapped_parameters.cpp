#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "project/cpp_signature.hpp"
#include "rules/bindings.hpp"
#include "rules/kernel/name_order.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule swapped_parameters_rule{
    .code = "swapped-parameters",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A C++ kernel that has the schema's own names in other positions",
    .harm =
        "PyTorch passes arguments by position and compares only their types. A caller who follows "
        "the schema gets wrong numbers, nothing raises, and `opcheck` passes.",
    .bad = R"x(// ops.cpp
at::Tensor shift(const at::Tensor& bias, const at::Tensor& x) { return x.sub(bias); }
TORCH_LIBRARY(lab, m) { m.def("shift(Tensor x, Tensor bias) -> Tensor", shift); })x",
    .good = R"x(// ops.cpp
at::Tensor shift(const at::Tensor& x, const at::Tensor& bias) { return x.sub(bias); }
TORCH_LIBRARY(lab, m) { m.def("shift(Tensor x, Tensor bias) -> Tensor", shift); })x",
    .limits =
        "Two or more names must have changed places with one another; case and underscores are "
        "ignored. The names of the "
        "kernel's definition count, and those of a declaration only if the definition is not in "
        "the project. For a Python kernel, `kernel-mismatch` reports the same fault.",
};

namespace {

/// The argument whose position the kernel gives another's name, and that parameter.
std::optional<std::pair<Argument, const semantic::Parameter*>> swap_in(
    const Schema& schema, const semantic::Function& kernel) {
  const std::size_t count = schema.arguments().size();
  if (kernel.parameters.size() < count) return std::nullopt;
  // A `DispatchKeySet` may come before the arguments.
  const auto parameters = std::span(kernel.parameters).last(count);
  std::vector<std::string> written;
  std::vector<std::string> taken;
  for (std::size_t i = 0; i < count; ++i) {
    written.emplace_back(schema.arguments()[i].name());
    taken.push_back(parameters[i].name);
  }
  const std::optional<std::size_t> at = first_swap(std::move(written), std::move(taken));
  if (!at) return std::nullopt;
  return std::pair(schema.arguments()[*at], &parameters[*at]);
}

}  // namespace

void check_swapped_parameters(const project::Project& project, Reporter& reporter) {
  std::set<std::pair<const semantic::Function*, const project::Operator*>> seen;
  for (const project::Binding& binding : project.bindings()) {
    if (binding->language != support::Language::Cpp || binding->may_shift_arguments()) continue;
    const Variants variants = variants_for(binding, project);
    const bool has_body =
        std::ranges::any_of(binding->functions, &semantic::Function::is_definition);
    for (const semantic::Function* kernel : binding->functions) {
      const auto is_swapped = [&](const project::Operator* op) {
        return swap_in(*op->schema, *kernel) &&
               !project::cpp_misfit(*op->schema, *kernel, binding->convention);
      };
      if (variants.empty() || kernel->is_disguised || kernel->is_definition != has_body ||
          !std::ranges::all_of(variants, is_swapped) ||
          !seen.emplace(kernel, variants.front()).second) {
        continue;
      }
      const project::Operator& op = *variants.front();
      const auto [argument, parameter] = *swap_in(*op.schema, *kernel);
      Report report = reporter.report(
          parameter->where,
          fmt::format("the kernel of {} receives the operator's {} as its {}",
                      support::quote(op.name.display()), support::quote(argument.name()),
                      support::quote(parameter->name)));
      report.note("PyTorch passes arguments by position, whatever their names");
      show_schema(report, op, argument.span());
      report.help("put the names in one order, and check which order the callers follow");
    }
  }
}

}  // namespace schemacheck::detail::rules
