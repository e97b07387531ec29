#include <algorithm>
#include <optional>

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
  if (context.schema.is_vararg()) return;
  // These say which argument the return has to match.
  if (context.has_reported("tag-mismatch") || context.has_reported("native-inplace") ||
      context.has_reported("native-out") || context.has_reported("native-mutation")) {
    return;
  }
  NameIndex bound;
  add_argument_sets(context.schema, bound);
  bound.sort();
  const auto is_bound = [&](AliasSet set) {
    return set.name() == "*" || bound.contains(set.name());
  };
  for (const Argument returned : context.returns) {
    for (std::optional<Alias> alias = returned.alias(); alias; alias = alias->element()) {
      // One known set is enough: `Tensor(a|b)` is how a schema says "`a`, or a new tensor".
      const Range<AliasSet> sets = alias->before();
      if (!sets.empty() && std::none_of(sets.begin(), sets.end(), is_bound)) {
        report_unbound(context, sets.front());
      }
    }
  }
}

}  // namespace schemacheck::lint
