#include <fmt/format.h>

#include "rules/schema_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule dropped_annotation_rule{
    .code = "dropped-annotation",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "An alias or write mark that PyTorch discards",
    .harm =
        "PyTorch keeps no mark inside a tuple, `Dict`, `Union` or `Future`, and a list's own "
        "annotation replaces the write mark of its elements. It then takes the argument for "
        "read-only.",
    .bad = "lab::decay((Tensor(a!), float) state) -> Tensor",
    .good = "lab::decay(Tensor(a!) state, float rate) -> Tensor",
};

namespace {

void check_overridden_write(const Subject& subject, Argument slot, Reporter& reporter) {
  if (!slot.alias() || slot.is_write()) return;
  Alias alias = *slot.alias();
  std::optional<Alias> element = alias.element();
  while (element && (!element->is_write() || element->span().empty())) element = element->element();
  if (!element) return;
  while (alias.span().empty()) alias = alias.element().value_or(*element);
  reporter
      .report(element->span(), fmt::format("PyTorch discards the write mark in {}",
                                           support::quote(subject.text(element->span()))))
      .note("the list's own annotation decides, and it has no `!`", alias.span())
      .help("add `!` to the list's annotation, or remove that annotation");
}

}  // namespace

void check_dropped_annotation(const Subject& subject, Reporter& reporter) {
  for (const Alias alias : subject.schema.dropped_aliases()) {
    reporter
        .report(alias.span(), fmt::format("PyTorch discards the annotation {} inside a container",
                                          support::quote(subject.text(alias.span()))))
        .note("a tuple, `Dict`, `Union`, `Future`, `RRef` or `Await` keeps no annotation")
        .help("pass the tensors on their own, or in a list such as `Tensor(a!)[]`");
  }
  if (subject.has_annotated_argument) {
    for (const Argument slot : subject.arguments) check_overridden_write(subject, slot, reporter);
  }
  if (subject.has_annotated_return) {
    for (const Argument slot : subject.returns) check_overridden_write(subject, slot, reporter);
  }
}

}  // namespace schemacheck::detail::rules
