#include "rules/kernel/differences.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {
namespace {

/// `fake-mismatch` reports such a fake, whose results then mean little.
bool has_misfit(const project::Operator& op, const project::Project& project) {
  const PythonFit fit(project, project::PythonRole::Fake);
  return std::ranges::any_of(op.bindings, [&](const project::Binding* binding) {
    return serves_as_fake(*binding) &&
           std::ranges::any_of(plain_functions(*binding), [&](const semantic::Function* function) {
             return fit.misfit({&op}, *function).has_value();
           });
  });
}

}  // namespace

void report_differences(const project::Operator& op, const project::Project& project,
                        analysis::metadata::Aspect aspect, std::string_view help,
                        Reporter& reporter) {
  for (const analysis::metadata::Difference& found : project.analyses().results(op).differences) {
    if (found.aspect != aspect || has_misfit(op, project)) continue;
    const bool is_one_sided = found.kernel.value.empty();
    // If the kernel returns an argument too, `undeclared-alias` has the repair.
    if (is_one_sided && std::ranges::count(project.analyses().effects(op).aliases, found.result,
                                           &analysis::Effects::Alias::result) > 0)
      continue;
    const std::string kernel =
        found.key.empty() || found.key.starts_with("Composite") ? "kernel" : found.key + " kernel";
    Report report = reporter.report(
        found.fake.where, fmt::format("the fake of {} {}", support::quote(op.name.display()),
                                      describe(found, *op.schema)));
    if (!is_one_sided) report.also(found.kernel.where, fmt::format("the {} makes it here", kernel));
    report.kind(found.result == 0 ? "first" : "later")
        .help(std::string(help))
        .harmless(found.excuse);
  }
}

}  // namespace schemacheck::detail::rules
