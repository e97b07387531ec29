#include <algorithm>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "rules/checks.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
namespace {

// An operator that returns text cannot be in a graph, whether or not it writes.
bool is_text(Argument returned) { return base_type(returned.type()).kind() == TypeKind::Str; }

}  // namespace

void check_unsupported_mutation(Context& context) {
  for (const Argument argument : context.arguments) {
    if (!argument.is_write() || is_tensor_like(argument.type())) continue;
    context
        .report("unsupported-mutation", alias_or_type_span(argument),
                fmt::format("`torch.compile` refuses a write to {}, of type {}",
                            support::quote(argument.name()),
                            support::quote(torch_string(argument.type()))))
        .help(
            "only a tensor or a list of tensors can be written; remove the mark, or pass a tensor");
  }
  if (context.has_reported("unsupported-mutation") || is_lone_none(context.returns)) return;
  if (std::any_of(context.returns.begin(), context.returns.end(), is_text)) return;
  for (const Argument returned : context.returns) {
    if (returned.alias() || is_plain_tensor(returned)) continue;
    context
        .report("unsupported-mutation", returned.type().span(),
                fmt::format("`torch.compile` refuses an operator that writes and also returns {}",
                            support::quote(torch_string(returned.type()))))
        .help("return only plain `Tensor`s, or split the operator in two");
    return;
  }
}

}  // namespace schemacheck::lint
