#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "rules/registration/coinciding.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_binding_rule{
    .code = "duplicate-binding",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "Two kernels for one operator and key that load together",
    .harm =
        "The second kernel replaces the first, which then never runs. This often means that a "
        "copied line still has the old operator's name. Older releases raise if both are in "
        "Python.",
    .bad = R"(// ops.cpp
TORCH_LIBRARY_IMPL(lab, CPU, m) {
  m.impl("blur", blur);
  m.impl("blur", sharpen);
})",
    .good = R"(// ops.cpp
TORCH_LIBRARY_IMPL(lab, CPU, m) {
  m.impl("blur", blur);
  m.impl("sharpen", sharpen);
})",
    .limits =
        "A fake counts as a Meta kernel. Bindings in different files are reported only if both are "
        "in C++ and the build compiles both. Nothing is reported in tests, with "
        "`allow_override=True`, or if a condition may keep the two bindings apart. Binding the "
        "same function twice is a note.",
};

namespace {

void report_second_binding(const project::Binding& first, const project::Binding& second,
                           std::string_view key, Reporter& reporter) {
  const bool is_same = !first->functions.empty() && first->functions == second->functions &&
                       first->template_arguments == second->template_arguments;
  reporter
      .report(second->op.written.location(),
              fmt::format("{} has a second {}", support::quote(second.name.display()),
                          key == "Meta" ? "fake" : fmt::format("{} kernel", key)))
      .also(first->function_where, "only one of the two runs")
      .harmless(is_same ? "both are the same function" : "")
      .help("remove one, or correct its name or its key");
}

}  // namespace

void check_duplicate_binding(const project::Project& project, Reporter& reporter) {
  struct Rivals {
    std::map<support::FileId, Coinciding<project::Binding>> in_file;
    Coinciding<project::Binding> in_build;
  };
  std::map<std::pair<project::QualifiedName, std::string_view>,
           std::vector<const project::Binding*>>
      by_key;
  for (const project::Binding& binding : project.bindings()) {
    const std::string_view key = serves_as_fake(binding) ? "Meta" : key_of(binding);
    if (binding->role > Role::Fake || key.empty() || binding->may_override || binding->is_guarded ||
        binding->is_guessed || binding.name.space.kind == project::Namespace::Kind::Unknown)
      continue;
    // A `custom_op` is made to have its kernel and its fake replaced.
    if (binding->is_part_of_definition && binding->language == support::Language::Python) continue;
    by_key[{binding.name, key}].push_back(&binding);
  }
  for (const auto& [what, same] : by_key) {
    // With several definitions, each may have its own kernel.
    if (same.size() == 1 || project.find(what.first).size() > 1) continue;
    Rivals rivals;
    for (const project::Binding* binding : same) {
      const support::FileId unit = binding->unit;
      if (project.stands_alone(unit)) continue;
      const project::Binding* first = rivals.in_file[unit].add((*binding)->branches, *binding);
      if (first == nullptr && (*binding)->language == support::Language::Cpp &&
          is_unconditional((*binding)->branches) && project.in_build(unit).is_named) {
        first = rivals.in_build.add(project.in_build(unit).branches, *binding);
        if (first != nullptr && project.sub_project(first->unit) != project.sub_project(unit))
          continue;
      }
      if (first != nullptr) report_second_binding(*first, *binding, what.second, reporter);
    }
  }
}

}  // namespace schemacheck::detail::rules
