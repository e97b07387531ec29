#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule aliased_return_rule{
    .code = "aliased-return",
    .group = "compile",
    .severity = Severity::Warning,
    .summary = "A view or a written return in a custom operator",
    .harm =
        "`torch.compile` refuses a custom operator with an annotated return, or with an "
        "annotated argument and no write. The exceptions are operators with `Tag.inplace`, "
        "`Tag.out` or a `CompositeImplicitAutograd` kernel.",
    .bad = "lab::double_(Tensor(a!) x) -> Tensor(a!)",
    .good = "lab::double_(Tensor(a!) x) -> ()",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect. Nor does it check an operator with `Tag.out` or `Tag.inplace`, and an out "
        "variant such as `blur.out`, since code generators and edge runtimes require that form. In "
        "a project, it is a warning only if the operator is meant to be compiled, which a fake, a "
        "Meta kernel, a tag or `custom_op` shows. Otherwise it is a note. It is also a note if the "
        "operator has a `Functionalize` kernel, or a composite kernel that only calls ATen.",
    .yields_to = "unbound-alias dropped-annotation no-effect",
};

namespace {

std::optional<Argument> first_annotated(Range<Argument> slots) {
  for (const Argument slot : slots) {
    if (slot.alias()) return slot;
  }
  return std::nullopt;
}

// Code generators and edge runtimes require this form, and compilers trace its functional sibling.
bool is_out_variant(const Subject& subject) {
  const bool is_named_so =
      contains(subject.schema.overload(), "out") || subject.schema.base_name().ends_with("_out");
  return is_named_so && std::any_of(subject.arguments.begin(), subject.arguments.end(),
                                    [](Argument argument) { return argument.is_out(); });
}

void report_aliased(const Subject& subject, Argument returned, Reporter& reporter) {
  const bool is_write = returned.is_write();
  reporter
      .report(alias_or_type_span(returned),
              fmt::format("`torch.compile` refuses a custom operator that returns {}",
                          is_write ? "a written argument" : "a view"))
      .harmless(subject.evidence.why_not_compiled())
      .help(is_write ? "leave the argument out of the returns, or from PyTorch 2.13 define the "
                       "operator with `Tag.inplace` or `Tag.out`"
                     : "return a new tensor without an annotation");
}

}  // namespace

void check_aliased_return(const Subject& subject, Reporter& reporter) {
  if (!subject.has_annotated_argument && !subject.has_annotated_return) return;
  // A tag has rules of its own, and `torch.compile` takes whatever meets them.
  if (!subject.is_custom || subject.is_tagged()) return;
  if (const std::optional<Argument> returned = first_annotated(subject.returns)) {
    if (!is_out_variant(subject)) report_aliased(subject, *returned, reporter);
    return;
  }
  // Half a view is refused too.
  const std::optional<Argument> viewed = first_annotated(subject.arguments);
  if (!viewed || subject.schema.is_mutable()) return;
  reporter
      .report(alias_or_type_span(*viewed),
              fmt::format("`torch.compile` refuses a custom operator that declares a view of {}",
                          support::quote(viewed->name())))
      .harmless(subject.evidence.why_not_compiled())
      .help("add `!` if the kernel writes the argument; otherwise remove the annotation");
}

}  // namespace schemacheck::detail::rules
