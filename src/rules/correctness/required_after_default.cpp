#include <fmt/format.h>

#include "rules/schema_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule required_after_default_rule{
    .code = "required-after-default",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "A required list argument after an argument with a default",
    .harm =
        "PyTorch refuses this order for every type but a list. A positional call can never "
        "use the earlier default, and no Python function can have the signature.",
    .bad = "lab::window(Tensor x, int step=1, int[] shape) -> Tensor",
    .good = "lab::window(Tensor x, int[] shape, int step=1) -> Tensor",
};

void check_required_after_default(const Subject& subject, Reporter& reporter) {
  std::optional<Argument> defaulted;
  for (std::size_t i = subject.first_default; i < subject.arguments.size(); ++i) {
    const Argument argument = subject.arguments[i];
    if (argument.is_kwarg_only()) return;
    if (argument.default_value()) {
      defaulted = argument;
    } else if (defaulted) {
      reporter
          .report(argument.name_span(),
                  fmt::format("required argument {} follows {}, which has a default",
                              support::quote(argument.name()), support::quote(defaulted->name())))
          .note("a positional call can never leave this out", defaulted->span())
          .help("give the list a default, move it forward, or put `*` before it");
      defaulted.reset();  // one misplaced default is one mistake
    }
  }
}

}  // namespace schemacheck::detail::rules
