#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule unbound_alias_rule{
    .code = "unbound-alias",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "A return in an alias set that no argument has",
    .harm =
        "The return aliases nothing, so PyTorch does not learn which argument it shares "
        "memory with.",
    .bad = "lab::first_row(Tensor table) -> Tensor(a)",
    .good = "lab::first_row(Tensor table) -> Tensor",
    .limits =
        "A return in several sets, such as `Tensor(a|b)`, is fine if an argument has one of them. "
        "A schema with `...` among its arguments is not checked.",
    .yields_to = "tag-mismatch native-inplace native-out native-mutation",
};

namespace {

void report_unbound(AliasSet set, Reporter& reporter) {
  if (set.name().starts_with('$')) {
    reporter.report(set.span(), "a bare `!` on a return aliases no argument")
        .note("each bare `!` stands for a set of its own")
        .help("name the set on both the argument and the return, as in `Tensor(a!)`");
    return;
  }
  reporter
      .report(set.span(), fmt::format("no argument is in the returned alias set {}",
                                      support::quote(set.name())))
      .help("annotate the argument that is returned, or remove the annotation from a new tensor");
}

}  // namespace

void check_unbound_alias(const Subject& subject, Reporter& reporter) {
  if (!subject.has_annotated_return || subject.schema.is_vararg()) return;
  NameIndex bound;
  add_argument_sets(subject.schema, bound);
  bound.sort();
  const auto is_bound = [&](AliasSet set) {
    return set.name() == "*" || bound.contains(set.name());
  };
  for (const Argument returned : subject.returns) {
    for (std::optional<Alias> alias = returned.alias(); alias; alias = alias->element()) {
      // One known set is enough: `Tensor(a|b)` is how a schema says "`a`, or a new tensor".
      const Range<AliasSet> sets = alias->before();
      if (!sets.empty() && std::none_of(sets.begin(), sets.end(), is_bound)) {
        report_unbound(sets.front(), reporter);
      }
    }
  }
}

}  // namespace schemacheck::detail::rules
