#include <algorithm>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unsupported_mutation_rule{
    .code = "unsupported-mutation",
    .group = "compile",
    .severity = Severity::Warning,
    .summary = "A write that `torch.compile` cannot functionalize",
    .harm =
        "`torch.compile` handles a custom operator that writes only if each written argument is a "
        "tensor or a list of tensors, and each return is a plain `Tensor`. It refuses any other.",
    .bad = "lab::drain(Tensor(a!) queue) -> Tensor[]",
    .good = "lab::drain(Tensor(a!) queue) -> Tensor",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect. Nor does it check an operator with `Tag.out` or `Tag.inplace`. If an "
        "operator returns a `str`, its returns are not checked, since no graph can hold it anyway. "
        "In a project, it is a warning only if the operator is meant to be compiled, which a fake, "
        "a Meta kernel, a tag or `custom_op` shows. Otherwise it is a note. It is also a note if "
        "the operator has a `Functionalize` kernel, or a composite kernel that only calls ATen.",
};

namespace {

// An operator that returns text cannot be in a graph, whether or not it writes.
bool is_text(Argument returned) { return base_type(returned.type()).kind() == TypeKind::Str; }

std::optional<Argument> refused_return(const Subject& subject) {
  if (is_lone_none(subject.returns) || std::ranges::any_of(subject.returns, is_text)) return {};
  for (const Argument returned : subject.returns) {
    if (!returned.alias() && !is_plain_tensor(returned)) return returned;
  }
  return std::nullopt;
}

std::string refusal_of(Argument returned) {
  return fmt::format("`torch.compile` refuses an operator that writes and also returns {}",
                     support::quote(torch_string(returned.type())));
}

}  // namespace

void check_unsupported_mutation(const Subject& subject, Reporter& reporter) {
  if (subject.written_arguments == 0 || !subject.is_custom || subject.is_tagged()) return;
  bool is_refused = false;
  for (const Argument argument : subject.arguments) {
    if (!argument.is_write() || is_tensor_like(argument.type())) continue;
    is_refused = true;
    reporter
        .report(alias_or_type_span(argument),
                fmt::format("`torch.compile` refuses a write to {}, of type {}",
                            support::quote(argument.name()),
                            support::quote(torch_string(argument.type()))))
        .harmless(subject.evidence.why_not_compiled())
        .help(
            "only a tensor or a list of tensors can be written; remove the mark, or pass a tensor");
  }
  const std::optional<Argument> returned = is_refused ? std::nullopt : refused_return(subject);
  if (!returned) return;
  reporter.report(returned->type().span(), refusal_of(*returned))
      .harmless(subject.evidence.why_not_compiled())
      .help("return only plain `Tensor`s, or split the operator in two");
}

std::string why_no_write_mark(const Subject& subject) {
  if (subject.written_arguments > 0) return {};
  if (subject.evidence.has_backward()) {
    return "a mark is not enough: `register_autograd` refuses an operator that writes";
  }
  const std::optional<Argument> returned = refused_return(subject);
  const bool is_compiled = subject.is_custom && subject.evidence.why_not_compiled().empty();
  if (!returned || !is_compiled || subject.is_tagged()) return {};
  return "a mark is not enough: " + refusal_of(*returned);
}

}  // namespace schemacheck::detail::rules
