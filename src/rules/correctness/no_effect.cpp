#include <algorithm>

#include <fmt/format.h>

#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule no_effect_rule{
    .code = "no-effect",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "An operator that takes tensors, returns nothing and writes nothing",
    .harm =
        "By its schema the call does nothing, so `torch.compile` removes it. Whatever the "
        "kernel writes in eager mode is silently missing from the compiled run.",
    .bad = "lab::accumulate(Tensor total, Tensor x) -> ()",
    .good = "lab::accumulate(Tensor(a!) total, Tensor x) -> ()",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect. Nor does it check an operator that takes a custom class, an opaque type "
        "or a `Capsule`, since those can change without a mark. In a project, it is a note if an "
        "effect is registered for the operator. It is also a note if the kernel only reads its "
        "tensors, plainly acts outside them, or is a composite kernel that only calls ATen. An "
        "operator with only device kernels and no fake cannot be in a graph, so it gets a note if "
        "those kernels take each tensor as `const`.",
    .yields_to = "dropped-annotation unmarked-write",
};

namespace {

// Recursion is bounded by the parser's depth limit.
bool holds_tensor(Type type) {
  const Range<Type> elements = type.elements();
  return type.kind() == TypeKind::Tensor ||
         std::any_of(elements.begin(), elements.end(), holds_tensor);
}

// An object can change without a mark in the schema.
bool is_stateful(Argument argument) {
  const TypeKind kind = base_type(argument.type()).kind();
  return kind == TypeKind::Class || kind == TypeKind::Opaque || kind == TypeKind::Capsule;
}

const char* how_to_mark(Evidence::Wording wording) {
  switch (wording) {
    case Evidence::Wording::Hints: return "name each tensor that it writes in `mutates_args`";
    case Evidence::Wording::Kernel:
      return "write the schema out, with `!` on what the kernel writes";
    case Evidence::Wording::Schema: break;
  }
  return "mark each argument that the kernel writes, as in `Tensor(a!)`";
}

}  // namespace

void check_no_effect(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom || subject.written_arguments > 0) return;
  if (!subject.returns.empty() && !is_lone_none(subject.returns)) return;
  if (subject.schema.is_varret()) return;
  const Range<Argument> arguments = subject.arguments;
  const bool takes_tensors = std::any_of(arguments.begin(), arguments.end(),
                                         [](Argument a) { return holds_tensor(a.type()); });
  if (!takes_tensors || std::any_of(arguments.begin(), arguments.end(), is_stateful)) return;
  reporter
      .report(
          subject.schema.returns_span(),
          fmt::format("{} returns nothing and writes nothing, so `torch.compile` drops the call",
                      support::quote(subject.schema.name())))
      .harmless(subject.evidence.why_not_dropped())
      .help(how_to_mark(subject.evidence.wording()))
      .help("if the effect is elsewhere, such as in a file, keep the call out of compiled code");
}

}  // namespace schemacheck::detail::rules
