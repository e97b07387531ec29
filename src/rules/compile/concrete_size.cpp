#include <algorithm>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/compile/obstacles.hpp"
#include "rules/names.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule concrete_size_rule{
    .code = "concrete-size",
    .group = "compile",
    .severity = Severity::Warning,
    .summary =
        "C++ code that tracing runs asks for a plain size, which raises or pins a dynamic one",
    .harm =
        "When a size changes between calls, `torch.compile` traces again with a symbol for it. "
        "`numel()` then raises. `size(i)` and `sizes()` pin all the sizes of that tensor, so each "
        "new shape is compiled again, until the compiler gives up.",
    .bad = R"x(// ops.cpp
at::Tensor rows_meta(const at::Tensor& x) { return at::empty({x.size(0)}, x.options()); }
TORCH_LIBRARY(lab, m) { m.def("rows(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, Meta, m) { m.impl("rows", rows_meta); })x",
    .good = R"x(// ops.cpp
at::Tensor rows_meta(const at::Tensor& x) { return at::empty_symint({x.sym_size(0)}, x.options()); }
TORCH_LIBRARY(lab, m) { m.def("rows(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, Meta, m) { m.impl("rows", rows_meta); })x",
    .limits =
        "A function is reported once. It is a note if it only asks for the sizes of arguments that "
        "are named as a model's parameters are, such as `weight` and `bias`, which are static. "
        "Autograd code counts if the operator has a fake or the project compiles it, and a "
        "composite kernel only in the second case.",
};

namespace {

bool asks_for_size(const analysis::Obstacle& obstacle, const project::Binding& /*binding*/) {
  return obstacle.kind >= analysis::Obstacle::Kind::Size;
}

/// `torch.compile` keeps the sizes of a model's parameters static, even with `dynamic=True`.
bool guess_parameter(std::string_view name) {
  return name.starts_with("weight_") || name.starts_with("w_") || name.ends_with("weight") ||
         name.ends_with("bias") || is_one_of(name, {"w", "gamma", "beta"});
}

}  // namespace

void check_concrete_size(const project::Project& project, Reporter& reporter) {
  for (const Obstructed& function : obstructed_functions(project, asks_for_size)) {
    const auto name_of = [&](const analysis::Obstacle* one) {
      return one->argument ? function.op->schema->arguments()[*one->argument].name() : "";
    };
    const auto harm_of = [&](const analysis::Obstacle* one) {
      if (guess_parameter(name_of(one))) return 0;
      return one->kind == analysis::Obstacle::Kind::Count ? 3 : contains(one->name, "size") ? 2 : 1;
    };
    const analysis::Obstacle* worst = *std::ranges::max_element(function.obstacles, {}, harm_of);
    const bool raises = worst->kind == analysis::Obstacle::Kind::Count;
    const std::string tensor = name_of(worst).empty() ? "a tensor" : support::quote(name_of(worst));
    Report report = reporter.report(
        worst->where,
        fmt::format(
            "`{}()` {} when tracing runs the {} of {}", worst->name,
            raises ? fmt::format("raises for symbolic sizes of {}", tensor)
                   : fmt::format("pins the {} of {}",
                                 contains(worst->name, "stride") ? "strides" : "sizes", tensor),
            function.role, support::quote(function.op->name.display())));
    report.kind(raises ? "raises" : "pins");
    show_way(report, function, *worst);
    if (const std::size_t others = function.obstacles.size() - 1; others > 0)
      report.note(
          fmt::format("this function has {} more such call{}", others, others > 1 ? "s" : ""));
    report.help(
        fmt::format("call `sym_{}()`, and functions such as `empty_symint`{}", worst->name,
                    serves_as_fake(*function.binding) ? "; or register a fake in Python" : ""));
    if (harm_of(worst) == 0) report.harmless("the sizes of a model's parameters are static");
  }
}

}  // namespace schemacheck::detail::rules
