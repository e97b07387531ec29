#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
namespace {

void report_unbound(Context& context, AliasSet set) {
  if (set.name().starts_with('$')) {
    context.report("unbound-alias", set.span(), "a bare `!` on a return aliases no argument")
        .note("each bare `!` stands for a set of its own")
        .help("name the set on both the argument and the return, as in `Tensor(a!)`");
    return;
  }
  context
      .report(
          "unbound-alias", set.span(),
          fmt::format("no argument is in the returned alias set {}", support::quote(set.name())))
      .help("annotate the argument that is returned, or remove the annotation from a new tensor");
}

}  // namespace

void check_unbound_alias(Context& context) {
  // These say which argument the return has to match.
  if (context.has_reported("tag-mismatch") || context.has_reported("native-inplace") ||
      context.has_reported("native-out") || context.has_reported("native-mutation")) {
    return;
  }
  NameIndex bound;
  add_argument_sets(context.schema, bound);
  bound.sort();
  for (const Argument returned : context.returns) {
    for_each_named_set(returned.alias(), [&](AliasSet set) {
      if (!bound.contains(set.name())) report_unbound(context, set);
    });
  }
}

}  // namespace schemacheck::lint
