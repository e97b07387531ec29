#include <algorithm>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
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

}  // namespace

void check_no_effect(Context& context) {
  if (!context.returns.empty() && !is_lone_none(context.returns)) return;
  if (context.schema.is_varret() || context.has_reported("dropped-annotation")) return;
  const Range<Argument> arguments = context.arguments;
  const bool takes_tensors = std::any_of(arguments.begin(), arguments.end(),
                                         [](Argument a) { return holds_tensor(a.type()); });
  if (!takes_tensors || std::any_of(arguments.begin(), arguments.end(), is_stateful)) return;
  context
      .report(
          "no-effect", context.schema.returns_span(),
          fmt::format("{} returns nothing and writes nothing, so `torch.compile` drops the call",
                      support::quote(context.schema.name())))
      .help("mark each argument that the kernel writes, as in `Tensor(a!)`")
      .help("if the effect is elsewhere, such as in a file, keep the call out of compiled code");
}

}  // namespace schemacheck::lint
