#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "project/python_fit.hpp"
#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "support/counted.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule gradient_count_rule{
    .code = "gradient-count",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A backward with a number of gradients that PyTorch refuses",
    .harm =
        "The forward pass works, and the backward pass raises. `register_autograd` wants one "
        "gradient for each positional argument. An `autograd.Function` wants one for each argument "
        "of `apply`, and allows spare `None`s.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
def backward(ctx, grad): return (grad,)
torch.library.register_autograd("lab::blur", backward))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
def backward(ctx, grad): return grad, None
torch.library.register_autograd("lab::blur", backward))py",
    .limits =
        "Only a `return` whose length is plain is counted. An argument with a default needs no "
        "gradient, unless a call of `apply` in the project passes it.",
};

namespace {

using extract::Returned;

/// Anything but a tuple is one gradient. A bare `None` is taken for a backward that is never run.
std::optional<std::size_t> gradients_in(const Returned& returned) {
  if (returned.kind == Returned::Kind::Tensor) return 1;
  if (returned.kind != Returned::Kind::Tuple || !returned.elements) return std::nullopt;
  return returned.elements->size();
}

Report report_gradients(std::string_view owner, const Returned& returned, std::size_t count,
                        std::size_t inputs, Reporter& reporter) {
  return reporter
      .report(returned.where,
              fmt::format("the backward of {} returns {} for {}", support::quote(owner),
                          support::counted(count, "gradient"), support::counted(inputs, "input")))
      .help("return one for each positional input, with `None` for those that need none");
}

void check_registered_results(const project::Operator& op, const extract::Function& backward,
                              Reporter& reporter) {
  const project::Arity inputs = project::arity_of(*op.schema);
  for (const Returned& returned : backward.returned()) {
    const std::optional<std::size_t> count = gradients_in(returned);
    if (!count || inputs.is_open || (*count >= inputs.least && *count <= inputs.most)) continue;
    Report report = report_gradients(op.name.display(), returned, *count, inputs.most, reporter);
    return show_schema(report, op, op.schema->arguments_span());
  }
}

void check_registered_parameters(const project::Operator& op, const extract::Function& backward,
                                 Reporter& reporter) {
  const std::size_t results = op.schema->returns().size();
  const project::Arity taken = project::arity_of(backward);
  const bool fits = results + 1 >= taken.least && (results + 1 <= taken.most || taken.is_open);
  if (fits || results == 0 || op.schema->is_varret()) return;
  Report report = reporter.report(
      backward.parameters_where,
      fmt::format("the backward of {} cannot take `ctx` and {}, one for each result",
                  support::quote(op.name.display()), support::counted(results, "gradient")));
  show_schema(report, op, op.schema->returns_span());
}

/// `widest` is the call of `apply` with the most arguments, if there is any.
void check_autograd_function(const extract::AutogradFunction& function,
                             const extract::AutogradApply* widest, Reporter& reporter) {
  const project::Arity taken = project::arity_of(*function.forward);
  // With `setup_context`, `apply` fills in the defaults, and `forward` has no `ctx`.
  const std::size_t required =
      function.has_setup_context ? taken.most : std::max<std::size_t>(taken.least, 1) - 1;
  const std::vector<Returned> returns = function.backward->returned();
  // After `*inputs`, each `return` may serve another number of them.
  const bool is_by_call =
      widest != nullptr && widest->arguments > required && (!taken.is_open || returns.size() == 1);
  const std::size_t inputs = is_by_call ? widest->arguments : required;
  for (const Returned& returned : returns) {
    const std::optional<std::size_t> count = gradients_in(returned);
    if (!count || *count >= inputs) continue;
    report_gradients(function.name, returned, *count, inputs, reporter)
        .also(is_by_call ? widest->where : function.forward->parameters_where, "the inputs");
    return;
  }
}

void check_autograd_functions(const project::Project& project, Reporter& reporter) {
  std::map<const extract::Function*, const extract::AutogradApply*> widest;
  for (const project::Sourced<extract::Facts>& unit : project.units()) {
    for (const extract::AutogradApply& call : unit->autograd_applies) {
      const extract::AutogradApply*& known = widest[call.forward];
      if (known == nullptr || call.arguments > known->arguments) known = &call;
    }
  }
  for (const project::Sourced<extract::Facts>& unit : project.units()) {
    for (const extract::AutogradFunction& function : unit->autograd_functions) {
      if (function.forward == nullptr || function.backward == nullptr) continue;
      if (function.forward->is_disguised || function.backward->is_disguised) continue;
      check_autograd_function(function, widest[function.forward], reporter);
    }
  }
}

}  // namespace

void check_gradient_count(const project::Project& project, Reporter& reporter) {
  check_autograd_functions(project, reporter);
  for (const project::Binding& binding : project.bindings()) {
    if (binding->role != Role::Backward) continue;
    const Variants variants = variants_for(binding, project);
    if (variants.size() != 1 || variants.front()->origin() == extract::Origin::Signature) continue;
    const project::Operator& op = *variants.front();
    if (op.schema->is_mutable()) continue;  // it cannot have a backward at all
    for (const extract::Function* backward : plain_functions(binding)) {
      check_registered_parameters(op, *backward, reporter);
      check_registered_results(op, *backward, reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules
