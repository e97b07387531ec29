#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule missing_kernel_rule{
    .code = "missing-kernel",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "An operator that is called and has no kernel",
    .harm = "The library loads, and each call raises a `NotImplementedError`.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor")
torch.library.register_fake("lab::blur", lambda x: torch.empty_like(x))
blurred = torch.ops.lab.blur(image))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x) -> Tensor")
torch.library.impl("lab::blur", "cpu", blur)
torch.library.register_fake("lab::blur", lambda x: torch.empty_like(x))
blurred = torch.ops.lab.blur(image))py",
    .limits =
        "An operator is reported only if it stands out in its file. Either most of the others have "
        "kernels, or it is the only one and has a fake. Several operators with only fakes are "
        "taken to be meant for export. Nothing is reported if the operator has a decomposition or "
        "a lowering, or if some kernel is bound to a name that is not known.",
};

namespace {

/// The operators of one file.
struct KernelCounts {
  std::size_t with = 0;
  std::size_t without = 0;
};

/// What may run a call: a kernel, a decomposition or a lowering.
bool may_run_calls(const project::Binding& binding) {
  return binding->role == Role::Other ||
         (binding->role == Role::Kernel && !serves_as_fake(binding));
}

}  // namespace

void check_missing_kernel(const project::Project& project, Reporter& reporter) {
  // By the name alone, since a kernel's namespace may not be known and a call may take any
  // overload.
  std::set<std::string_view> bound;
  for (const project::Binding& binding : project.bindings()) {
    if (may_run_calls(binding)) bound.insert(binding.name.base);
  }
  std::map<support::FileId, KernelCounts> counts;
  Variants unbound;
  for (const project::Operator& op : project.operators()) {
    if (op.is_from_registry()) continue;
    // A generator writes the bindings of an operator in YAML.
    if (op.definition->definer == registration::Definer::Yaml) bound.insert(op.name.base);
    const bool has_kernel = bound.contains(op.name.base);
    ++(has_kernel ? counts[op.unit].with : counts[op.unit].without);
    if (!has_kernel && !op.name.space.is_builtin()) unbound.push_back(&op);
  }
  for (const project::Operator* op : unbound) {
    const auto [with, without] = counts[op->unit];
    const bool stands_out = with > without || (without == 1 && (with > 0 || has_fake(*op)));
    if (!stands_out || bound.contains(op->name.base) || project.stands_alone(op->unit)) continue;
    const std::span<const project::Use* const> uses = project.uses_of(op->name);
    const auto call = std::ranges::find_if(
        uses, [](const project::Use* use) { return (*use)->is_call && !(*use)->may_raise; });
    if (call == uses.end() || has_unread_binding(project, op->name.space, Role::Kernel)) continue;
    reporter
        .report(op->name_where(),
                fmt::format("{} is called, but has no kernel", support::quote(op->name.display())))
        .also((**call)->callee, "this call raises a `NotImplementedError`")
        .help("bind a kernel with `impl`");
  }
}

}  // namespace schemacheck::detail::rules
