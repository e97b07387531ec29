#include <algorithm>
#include <cstddef>
#include <optional>

#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/names.hpp"
#include "rules/schema_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule shared_alias_rule{
    .code = "shared-alias",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "Two written arguments in one alias set",
    .harm =
        "One set name declares that the arguments may share memory, and a return in that set "
        "could be either of them.",
    .bad = "lab::moments(Tensor x, Tensor(a!) mean, Tensor(a!) spread) -> ()",
    .good = "lab::moments(Tensor x, Tensor(a!) mean, Tensor(b!) spread) -> ()",
    .limits =
        "Only tensors and lists of tensors are checked. In a project, it is a warning only if the "
        "operator is meant to be compiled, which a fake, a Meta kernel, a tag or `custom_op` "
        "shows. Otherwise it is a note. It is also a note if the operator has a `Functionalize` "
        "kernel, or a composite kernel that only calls ATen.",
};

void check_shared_alias(const Subject& subject, Reporter& reporter) {
  if (subject.written_arguments < 2) return;
  NameIndex written;
  for (std::size_t i = 0; i < subject.arguments.size(); ++i) {
    const Argument argument = subject.arguments[i];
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
  const bool can_rename = std::none_of(subject.returns.begin(), subject.returns.end(),
                                       [](Argument slot) { return slot.alias().has_value(); });
  std::optional<FreshSets> fresh;
  written.for_each_repeat([&](const Name& first, const Name& repeat) {
    Report report = reporter.report(
        repeat.span, fmt::format("written arguments {} and {} are both in alias set {}",
                                 support::quote(subject.arguments[first.owner].name()),
                                 support::quote(subject.arguments[repeat.owner].name()),
                                 support::quote(repeat.text)));
    report.note("the set is first used here", first.span)
        .harmless(subject.evidence.why_not_compiled())
        .help("give each argument a set of its own, unless they do share memory");
    if (!can_rename) return;
    if (!fresh) fresh.emplace(subject.schema);
    report.guess(repeat.span, fresh->next());
  });
}

}  // namespace schemacheck::detail::rules
