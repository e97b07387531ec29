#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule output_name_rule{
    .code = "output-name",
    .group = "style",
    .severity = Severity::Warning,
    .on_by_default = false,
    .summary = "A tensor argument named like an output, without `!`",
    .harm =
        "If the kernel writes the argument, `torch.compile` does not know, and the results "
        "are silently wrong.",
    .bad = "lab::scan(Tensor x, Tensor out) -> Tensor",
    .good = "lab::scan(Tensor x, Tensor(a!) out) -> Tensor",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect. Nor does it check a backward operator, which reads the output of its "
        "forward one, and longer argument names such as `attention_out`.",
    .yields_to = "no-effect unmarked-write",
};

namespace {

// A backward operator reads the output of its forward one.
bool is_backward(std::string_view name) {
  return contains(name, "backward") || contains(name, "bwd") || contains(name, "grad");
}

}  // namespace

void check_output_name(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom || is_backward(subject.schema.base_name())) return;
  std::optional<FreshSets> fresh;
  for (const Argument argument : subject.arguments) {
    if (argument.alias() || !is_tensor_like(argument.type())) continue;
    if (!is_named_like_an_output(argument.name())) continue;
    Report report = reporter.report(
        argument.name_span(),
        fmt::format("{} is named like an output, but has no `!`", support::quote(argument.name())));
    if (subject.evidence.wording() == Evidence::Wording::Hints) {
      report.help("name it in `mutates_args` if the function writes it");
      continue;
    }
    report.help("mark it as written if the kernel writes it");
    if (!argument.type().spelling().starts_with("Tensor")) continue;  // written as a `Union`
    if (subject.evidence.lists_writes() || !why_no_write_mark(subject).empty()) continue;
    if (!fresh) fresh.emplace(subject.schema);
    report.guess(end_of(base_type(argument.type()).span()), fmt::format("({}!)", fresh->next()));
  }
}

}  // namespace schemacheck::detail::rules
