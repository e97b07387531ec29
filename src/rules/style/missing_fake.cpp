#include <algorithm>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule missing_fake_rule{
    .code = "missing-fake",
    .group = "style",
    .severity = Severity::Warning,
    .on_by_default = false,
    .summary = "An operator with results and no fake",
    .harm =
        "`torch.compile` cannot learn the shapes of the results, so it breaks the graph at the "
        "call, or raises with `fullgraph=True`.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
torch.library.impl("lab::blur", "cpu", blur))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
torch.library.impl("lab::blur", "cpu", blur)
torch.library.register_fake("lab::blur", lambda x, radius: torch.empty_like(x)))py",
    .limits =
        "Even if the rule is not selected, it reports two cases. One is an operator that the "
        "project passes to `torch.compile`, `torch.export` or `opcheck`, directly or inside a "
        "function. The other is the only operator of a file without a fake, if four or more others "
        "have one. Select the rule to see the rest. It does not check an operator that has no "
        "known kernel, a composite kernel, or one whose dispatch key is absent or not known.",
};

namespace {

bool may_run_on_fakes(const project::Operator& op) {
  // `custom_op` puts a fake that raises in front of its kernel.
  const std::string_view composite =
      op.definition->definer == registration::Definer::CustomOp ? "CompositeImplicit" : "Composite";
  return std::ranges::any_of(op.bindings, [&](const project::Binding* binding) {
    const std::string_view key = key_of(*binding);
    return serves_as_fake(*binding) ||
           ((*binding)->role == Role::Kernel && (key.empty() || key.starts_with(composite)));
  });
}

bool needs_fake(const project::Operator& op) {
  const Range<Argument> returns = op.schema->returns();
  const auto is_tensor = [](Argument returned) { return is_tensor_like(returned.type()); };
  return std::any_of(returns.begin(), returns.end(), is_tensor) && has_role(op, Role::Kernel);
}

/// Whether several operators of its file need a fake, and all the others have one.
bool is_only_one_without(const project::Operator& op, const project::Project& project) {
  constexpr std::size_t fewest_others = 4;
  constexpr std::size_t most_compared = 4096;
  const std::span<const project::Operator> all = project.in(op.name.space);
  if (all.size() > most_compared || project.stands_alone(op.unit)) return false;
  std::size_t with_fakes = 0;
  for (const project::Operator& other : all) {
    if (&other == &op || other.unit != op.unit || other.is_from_registry() || !needs_fake(other))
      continue;
    if (!may_run_on_fakes(other)) return false;
    with_fakes += has_fake(other) ? 1 : 0;
  }
  return with_fakes >= fewest_others;
}

/// Another definition of the name may own it, or it may be bound to a name that is not known.
bool may_have_unseen_fake(const project::Operator& op, const project::Project& project) {
  return std::ranges::any_of(project.overloads(op.name.space, op.name.base), has_fake) ||
         has_unread_binding(project, op.name.space, Role::Fake);
}

}  // namespace

void check_missing_fake(const project::Operator& op, const project::Project& project,
                        Reporter& reporter) {
  if (op.name.space.is_builtin() || op.definition->definer == registration::Definer::Yaml) return;
  // PyTorch makes the fake of a tagged operator itself.
  if (op.definition->out_tag || op.definition->inplace_tag) return;
  if (!needs_fake(op) || may_run_on_fakes(op)) return;
  Report report = reporter.report(
      op.name_where(),
      fmt::format("{} returns tensors, but has no fake", support::quote(op.name.display())));
  report.help("describe its results with `register_fake`");
  if (may_have_unseen_fake(op, project)) {
    report.only_if_selected();
  } else if (const auto tracer = where_traced(op, project)) {
    report.also(*tracer, "traced here");
  } else if (is_only_one_without(op, project)) {
    report.note("every other such operator in this file has one");
  } else {
    report.only_if_selected();
  }
}

}  // namespace schemacheck::detail::rules
