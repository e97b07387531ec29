#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/compile/obstacles.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule needs_real_data_rule{
    .code = "needs-real-data",
    .group = "compile",
    .severity = Severity::Warning,
    .summary = "A fake, or other code that tracing runs, reads values or an address",
    .harm =
        "Tracing runs fakes, Meta kernels, composite kernels and autograd code on tensors that "
        "have no data. `data_ptr()` and `numpy()` then make `torch.compile` raise. `int(t)` and "
        "`if t:` break the graph, and raise with `fullgraph=True` or in a Meta kernel.",
    .bad = R"py(# ops.py
torch.library.define("lab::pad", "(Tensor x, Tensor lengths) -> Tensor")
@torch.library.register_fake("lab::pad")
def _(x, lengths):
    return x.new_empty(int(lengths.max())))py",
    .good = R"py(# ops.py
torch.library.define("lab::pad", "(Tensor x, Tensor lengths) -> Tensor")
@torch.library.register_fake("lab::pad")
def _(x, lengths):
    return x.new_empty(torch.library.get_ctx().new_dynamic_size()))py",
    .limits =
        "Quiet for `item()` outside a Meta kernel, unless `int` or a branch takes its result, and "
        "for code behind a test of the device or a Python condition that is not understood. A "
        "composite kernel counts only if the project compiles the operator. A registered backward "
        "is a note if it does not.",
};

namespace {

bool reads_data(const analysis::Obstacle& obstacle, const project::Binding& binding) {
  using enum analysis::Obstacle::Kind;
  const bool is_meta = binding->role == Role::Kernel && key_of(binding) == "Meta";
  // The tensors that a Meta kernel makes are plain meta tensors, whose address is merely null.
  if (obstacle.kind == Address)
    return obstacle.argument || !is_meta || binding->language == support::Language::Python;
  return obstacle.kind == Content || (obstacle.kind == Item && is_meta);
}

std::string_view remedy_for_data(const Obstructed& function, bool is_address) {
  if (function.role == "composite kernel")
    return "bind the kernel to its device, and give the operator a fake";
  if (!serves_as_fake(*function.binding))
    return "move this into an operator of its own, which has a fake";
  if (is_address) return "only make the results here, as with `empty_like`";
  return "for a size that depends on data, call `get_ctx().new_dynamic_size()` in a "
         "`register_fake`";
}

}  // namespace

void check_needs_real_data(const project::Project& project, Reporter& reporter) {
  // A kernel's helpers read the data again, and one repair is enough for all of them.
  std::set<const project::Binding*> reported;
  for (const Obstructed& function : obstructed_functions(project, reads_data)) {
    if (!reported.insert(function.binding).second) continue;
    const analysis::Obstacle& first = *function.obstacles.front();
    const bool is_address = first.kind == analysis::Obstacle::Kind::Address;
    Report report = reporter.report(
        first.where,
        fmt::format("{} needs the {} of a tensor, but tracing runs the {} of {} without data",
                    first.name.empty() ? "this condition" : support::quote(first.name + "()"),
                    is_address ? "memory" : "values", function.role,
                    support::quote(function.op->name.display())));
    report.kind(is_address ? "address" : "values");
    show_way(report, function, first);
    report.help(std::string(remedy_for_data(function, is_address)));
  }
}

}  // namespace schemacheck::detail::rules
