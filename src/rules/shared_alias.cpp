#include <algorithm>
#include <cstddef>
#include <optional>

#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {

void check_shared_alias(Context& context) {
  NameIndex written;
  for (std::size_t i = 0; i < context.arguments.size(); ++i) {
    const Argument argument = context.arguments[i];
    // TorchScript's containers share a set to say that elements move between them.
    if (!argument.is_write() || !is_tensor_like(argument.type())) continue;
    for (std::optional<Alias> alias = argument.alias(); alias; alias = alias->element()) {
      for (const AliasSet set : alias->before()) {
        if (set.name() != "*") written.add({set.name(), set.span(), i});
      }
    }
  }
  written.sort();

  // A return in the set could mean either argument, so only the author can rename it.
  const bool can_rename = std::none_of(context.returns.begin(), context.returns.end(),
                                       [](Argument slot) { return slot.alias().has_value(); });
  std::optional<FreshSets> fresh;
  written.for_each_repeat([&](const Name& first, const Name& repeat) {
    Report report =
        context.report("shared-alias", repeat.span,
                       fmt::format("written arguments {} and {} are both in alias set {}",
                                   support::quote(context.arguments[first.owner].name()),
                                   support::quote(context.arguments[repeat.owner].name()),
                                   support::quote(repeat.text)));
    report.note("the set is first used here", first.span)
        .help("give each argument a set of its own, unless they do share memory");
    if (!can_rename) return;
    if (!fresh) fresh.emplace(context.schema);
    report.guess(repeat.span, fresh->next());
  });
}

}  // namespace schemacheck::lint
