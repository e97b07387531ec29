#include <set>
#include <string_view>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/namespaces.hpp"
#include "rules/project_rule.hpp"
#include "rules/unbuilt_files.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule impl_without_def_rule{
    .code = "impl-without-def",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "A kernel, fake or backward whose name no `def` of that namespace has or could have",
    .harm =
        "PyTorch accepts a kernel silently. The operator that it was meant for has none, and fails "
        "when it is called. Registering such a fake or backward raises.",
    .bad = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("shrapen", sharpen); })",
    .good = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("sharpen(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("sharpen", sharpen); })",
    .limits =
        "It does not check a namespace that has no definition in the checked files or in a "
        "registry. Nor does it check a name that a skipped or broken definition could have. If the "
        "project only adds to the namespace, another package may define the operator, so a fake or "
        "a backward gets a note. A kernel gets a note if the build scripts name the file with the "
        "definitions, but not the kernel's file. A name that is one typing slip from a known one "
        "is always a warning.",
};

namespace {

/// Empty for a role that the rule leaves alone.
std::string_view noun_of(Role role) {
  switch (role) {
    case Role::Kernel: return "kernel";
    case Role::Fake: return "fake";
    case Role::Backward: return "backward";
    default: return {};
  }
}

bool names_nothing(const project::QualifiedName& name, const project::Project& project) {
  if (name.space.kind == project::Namespace::Kind::Unknown) return false;
  if (name.space.is_builtin() && !project.is_in_registry(name.space)) return false;
  // A namespace with no known definition belongs to another project.
  return !project.in(name.space).empty() && project.find(name).empty() &&
         !project.is_hinted_at(name);
}

Report report_undefined(const project::Binding& binding, const project::Operator* meant,
                        bool is_sure, Reporter& reporter) {
  const support::MappedText& written = binding->op.written;
  Report report =
      reporter.report(written, whole(written),
                      fmt::format("{} has a {} but no definition",
                                  support::quote(binding.name.display()), noun_of(binding->role)));
  report.note(binding->role == Role::Kernel ? "PyTorch accepts the kernel, and never calls it"
                                            : "registering it raises a `RuntimeError`");
  if (!is_sure) report.harmless("something outside this run may define it");
  if (meant != nullptr) suggest(report, *meant, meant->name.local());
  return report;
}

}  // namespace

void check_impl_without_def(const project::Project& project, Reporter& reporter) {
  AbsentNames absent(project);
  UnbuiltFiles unbuilt(project);
  // A generator that gives YAML entries their namespace may fill it from other files too.
  std::set<project::Namespace> generated;
  for (const project::Operator& op : project.operators()) {
    if (!op.is_from_registry() && op.definition->definer == registration::Definer::Yaml &&
        op.schema->name() == op.name.base)
      generated.insert(op.name.space);
  }
  for (const project::Binding& binding : project.bindings()) {
    const project::QualifiedName& name = binding.name;
    if (binding->is_part_of_definition || binding->is_guarded) continue;
    if (noun_of(binding->role).empty()) continue;
    if (!names_nothing(name, project)) continue;
    // A definition that shows nothing of its name could be any, but hardly a misspelt one.
    const AbsentNames::Meant meant = absent.meant_by(name);
    if (!meant.is_plain_slip && project.could_define(name)) continue;
    // A kernel fails in silence. The others raise, so a project that works has them elsewhere.
    const bool is_silent = binding->role == Role::Kernel && !is_filled_by_torch(name.space) &&
                           !project.stands_alone(binding.unit) && !generated.contains(name.space);
    const bool is_sure = meant.is_plain_slip || is_silent || absent.is_closed(name.space);
    report_undefined(binding, meant.op, is_sure, reporter)
        .harmless(meant.is_plain_slip ? "" : unbuilt.excuse(binding));
  }
}

}  // namespace schemacheck::detail::rules
