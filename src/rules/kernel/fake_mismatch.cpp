#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule fake_mismatch_rule{
    .code = "fake-mismatch",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary =
        "A fake that cannot take the arguments, takes them in another order, or returns something "
        "else",
    .harm =
        "Eager mode never runs a fake or a Meta kernel, so tests pass. `torch.compile` and "
        "`torch.export` then raise, or trace the wrong results. PyTorch passes arguments by "
        "position, and leaves out the last ones when they have their default values.",
    .bad = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
@torch.library.register_fake("lab::blur")
def _(x): return torch.empty_like(x))py",
    .good = R"py(# ops.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
@torch.library.register_fake("lab::blur")
def _(x, radius): return torch.empty_like(x))py",
    .limits =
        "Other names, and spare parameters with defaults, are fine. Only a `return` whose kind is "
        "plain is compared, and shapes never are. Quiet behind a decorator that cannot be "
        "followed, and for a fake that fits one of several definitions. Of a function that takes "
        "`*args` or serves several operators, one fitting `return` is enough.",
};

void check_fake_mismatch(const project::Project& project, Reporter& reporter) {
  const PythonFit fit(project, project::PythonRole::Fake);
  for (const project::Binding& binding : project.bindings()) {
    if (!serves_as_fake(binding)) continue;
    const Variants variants = variants_for(binding, project);
    if (variants.empty()) continue;
    const bool is_edited = variants.front()->origin() == registration::Origin::Signature;
    for (const semantic::Function* function : plain_functions(binding)) {
      // A wrapper's own fake hands everything on, and is written for the schema as it edits it.
      if (is_edited && project::arity_of(*function).is_open) continue;
      const auto misfit = fit.misfit(variants, *function);
      if (!misfit) continue;
      Report report = reporter.report(
          misfit->in_function, fmt::format("the fake of {} does not fit the operator: {}",
                                           name_in_messages(*variants.front()), misfit->reason));
      explain(report.fix(misfit->fix), *variants.front(), *misfit);
    }
  }
}

}  // namespace schemacheck::detail::rules
