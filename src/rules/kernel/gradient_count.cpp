#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "project/python_fit.hpp"
#include "rules/kernel/backwards.hpp"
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
        "gradient for each positional argument, and from 2.14 on allows no spare `None`. An "
        "`autograd.Function`, in Python or C++, wants one for each argument "
        "of `apply`, and allows spare ones only if they are `None`.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
def backward(ctx, grad): return (grad,)
torch.library.register_autograd("lab::blur", backward))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
def backward(ctx, grad): return grad, None
torch.library.register_autograd("lab::blur", backward))py",
    .limits =
        "A `return` is counted only if its length is known. An argument with a default needs no "
        "gradient, unless a call of `apply` in the project passes it. If `forward` takes "
        "`*inputs`, the calls of `apply` give the number, but only if `backward` has one `return`. "
        "A spare gradient is reported only in Python, and only if it is surely not `None`. A C++ "
        "`forward` that takes a `TensorList` is not checked.",
};

namespace {

using analysis::Returned;

/// In Python anything but a tuple is one gradient. A bare `None`, like `{}` in C++, is taken for a
/// backward that is never run.
std::optional<std::size_t> gradients_in(const Returned& returned, bool is_cpp = false) {
  if (is_cpp)
    return returned.elements && !returned.elements->empty()
               ? std::optional(returned.elements->size())
               : std::nullopt;
  if (returned.kind == Returned::Kind::Tensor) return 1;
  if (returned.kind != Returned::Kind::Tuple || !returned.elements) return std::nullopt;
  return returned.elements->size();
}

bool has_spare_value(const Returned& returned, std::size_t inputs) {
  if (gradients_in(returned).value_or(0) <= inputs || !returned.elements) return false;
  return std::ranges::any_of(
      std::span(*returned.elements).subspan(inputs), [](Returned::Kind kind) {
        return kind != Returned::Kind::None && kind != Returned::Kind::Unknown;
      });
}

Report report_gradients(std::string_view owner, const Returned& returned, std::size_t count,
                        std::size_t inputs, Reporter& reporter, bool is_cpp = false) {
  return reporter
      .report(returned.where,
              fmt::format("the backward of {} returns {} for {}", support::quote(owner),
                          support::counted(count, "gradient"), support::counted(inputs, "input")))
      .kind("result-count")
      .help(fmt::format("return one for each positional input, with {} for those that need none",
                        is_cpp ? "`Tensor()`" : "`None`"));
}

void check_registered_results(const project::Project& project, const project::Operator& op,
                              const semantic::Function& backward, Reporter& reporter) {
  const project::Arity inputs = project::arity_of(*op.schema);
  const auto is_tensor_list = [](Argument slot) {
    return is_tensor_like(slot.type()) &&
           unwrap(slot.type(), TypeKind::Optional).kind() == TypeKind::List;
  };
  const bool drops_spares = project.torch().newest < TorchVersion{2, 14} &&
                            std::ranges::none_of(op.schema->arguments(), is_tensor_list) &&
                            std::ranges::none_of(op.schema->returns(), is_tensor_list);
  for (const Returned& returned : gradients_of(project, backward, &op)) {
    const std::optional<std::size_t> count = gradients_in(returned);
    if (!count || inputs.is_open || (*count >= inputs.least && *count <= inputs.most)) continue;
    if (*count > inputs.most && drops_spares && !has_spare_value(returned, inputs.most)) continue;
    Report report = report_gradients(op.name.display(), returned, *count, inputs.most, reporter);
    return show_schema(report, op, op.schema->arguments_span());
  }
}

void check_registered_parameters(const project::Operator& op, const semantic::Function& backward,
                                 Reporter& reporter) {
  const std::size_t results = op.schema->returns().size();
  const project::Arity taken = project::arity_of(backward);
  const bool fits = results + 1 >= taken.least && (results + 1 <= taken.most || taken.is_open);
  if (fits || results == 0 || op.schema->is_varret() ||
      op.origin() == registration::Origin::Signature)
    return;
  Report report = reporter.report(
      backward.parameters_where,
      fmt::format("the backward of {} cannot take `ctx` and {}, one for each result",
                  support::quote(op.name.display()), support::counted(results, "gradient")));
  report.kind("argument-count");
  show_schema(report, op, op.schema->returns_span());
}

/// The calls of one class's `apply` with the fewest and the most arguments; null if there is none.
struct Applies {
  const registration::AutogradApply* narrowest = nullptr;
  const registration::AutogradApply* widest = nullptr;

  void add(const registration::AutogradApply& call) {
    if (narrowest == nullptr || call.arguments < narrowest->arguments) narrowest = &call;
    if (widest == nullptr || call.arguments > widest->arguments) widest = &call;
  }
};

/// A number of inputs that a backward must serve, and what shows it.
struct Inputs {
  std::size_t count = 0;
  support::Location where;
};

/// With `setup_context`, `apply` fills in the defaults, and `forward` has no `ctx`.
Inputs inputs_of(const registration::AutogradFunction& function, std::size_t parameters) {
  return {function.has_setup_context ? parameters : std::max<std::size_t>(parameters, 1) - 1,
          function.forward->parameters_where};
}

bool report_too_few(const registration::AutogradFunction& function,
                    const std::vector<Returned>& returns, const registration::AutogradApply* widest,
                    Reporter& reporter) {
  const project::Arity taken = project::arity_of(*function.forward);
  const bool is_cpp = function.forward->language == support::Language::Cpp;
  Inputs inputs = inputs_of(function, is_cpp                       ? function.required_parameters
                                      : function.has_setup_context ? taken.most
                                                                   : taken.least);
  // After `*inputs`, each `return` may serve another number of them.
  if (widest != nullptr && widest->arguments > inputs.count &&
      (!taken.is_open || returns.size() == 1)) {
    inputs = {widest->arguments, widest->where};
  }
  for (const Returned& returned : returns) {
    const std::optional<std::size_t> count = gradients_in(returned, is_cpp);
    if (!count || *count >= inputs.count) continue;
    report_gradients(function.name, returned, *count, inputs.count, reporter, is_cpp)
        .also(inputs.where, "the inputs");
    return true;
  }
  return false;
}

void report_spare_value(const registration::AutogradFunction& function,
                        const std::vector<Returned>& returns,
                        const registration::AutogradApply* narrowest, Reporter& reporter) {
  const project::Arity taken = project::arity_of(*function.forward);
  Inputs inputs = inputs_of(function, taken.most);
  if (narrowest != nullptr && returns.size() == 1 && !function.has_setup_context &&
      (taken.is_open || narrowest->arguments < inputs.count)) {
    inputs = {narrowest->arguments, narrowest->where};
  } else if (taken.is_open) {
    return;
  }
  for (const Returned& returned : returns) {
    if (!has_spare_value(returned, inputs.count)) continue;
    report_gradients(function.name, returned, *gradients_in(returned), inputs.count, reporter)
        .note("PyTorch drops spare gradients only if each is `None`")
        .also(inputs.where, "the inputs");
    return;
  }
}

void check_autograd_functions(const project::Project& project, Reporter& reporter) {
  std::map<const semantic::Function*, Applies> applies;
  for (const project::Sourced<registration::Facts>& unit : project.units()) {
    for (const registration::AutogradApply& call : unit->autograd_applies)
      applies[call.forward].add(call);
  }
  for_each_autograd_function(project, [&](const registration::AutogradFunction& function) {
    const std::vector<Returned>& returns = gradients_of(project, *function.backward);
    const Applies& calls = applies[function.forward];
    if (!report_too_few(function, returns, calls.widest, reporter) &&
        function.forward->language == support::Language::Python)
      report_spare_value(function, returns, calls.narrowest, reporter);
  });
}

}  // namespace

void check_gradient_count(const project::Project& project, Reporter& reporter) {
  check_autograd_functions(project, reporter);
  for_each_backward(project, [&](const project::Operator& op, const project::Binding&,
                                 const semantic::Function& backward) {
    check_registered_parameters(op, backward, reporter);
    check_registered_results(project, op, backward, reporter);
  });
}

}  // namespace schemacheck::detail::rules
