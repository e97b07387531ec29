#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
namespace {

std::optional<Argument> first_annotated(Range<Argument> slots) {
  for (const Argument slot : slots) {
    if (slot.alias()) return slot;
  }
  return std::nullopt;
}

// Code generators and edge runtimes require this form, and compilers trace its functional sibling.
bool is_out_variant(const Context& context) {
  const bool is_named_so =
      has_part(context.schema.overload(), "out") || context.schema.base_name().ends_with("_out");
  return is_named_so && std::any_of(context.arguments.begin(), context.arguments.end(),
                                    [](Argument argument) { return argument.is_out(); });
}

void report_aliased(Context& context, Argument returned) {
  const bool is_write = returned.is_write();
  context
      .report("aliased-return", alias_or_type_span(returned),
              fmt::format("`torch.compile` refuses a custom operator that returns {}",
                          is_write ? "a written argument" : "a view"))
      .help(is_write ? "leave the argument out of the returns, or from PyTorch 2.13 define the "
                       "operator with `Tag.inplace` or `Tag.out`"
                     : "return a new tensor without an annotation");
}

}  // namespace

void check_aliased_return(Context& context) {
  if (context.has_reported("unbound-alias") || context.has_reported("dropped-annotation")) return;
  if (const std::optional<Argument> returned = first_annotated(context.returns)) {
    if (!is_out_variant(context)) report_aliased(context, *returned);
    return;
  }
  // Half a view is refused too.
  const std::optional<Argument> viewed = first_annotated(context.arguments);
  if (!viewed || context.schema.is_mutable() || context.has_reported("no-effect")) return;
  context
      .report("aliased-return", alias_or_type_span(*viewed),
              fmt::format("`torch.compile` refuses a custom operator that declares a view of {}",
                          support::quote(viewed->name())))
      .help("add `!` if the kernel writes the argument; otherwise remove the annotation");
}

}  // namespace schemacheck::lint
