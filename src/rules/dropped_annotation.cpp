#include <fmt/format.h>

#include "rules/checks.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {

void check_dropped_annotation(Context& context) {
  for (const Alias alias : context.schema.dropped_aliases()) {
    context
        .report("dropped-annotation", alias.span(),
                fmt::format("PyTorch discards the annotation {} inside a container",
                            support::quote(context.text(alias.span()))))
        .note("a tuple, `Dict`, `Union`, `Future`, `RRef` or `Await` keeps no annotation")
        .help("pass the tensors on their own, or in a list such as `Tensor(a!)[]`");
  }
}

void check_overridden_write(Context& context, Alias alias) {
  if (alias.is_write()) return;
  std::optional<Alias> element = alias.element();
  while (element && (!element->is_write() || element->span().empty())) element = element->element();
  if (!element) return;
  while (alias.span().empty()) alias = alias.element().value_or(*element);
  context
      .report("dropped-annotation", element->span(),
              fmt::format("PyTorch discards the write mark in {}",
                          support::quote(context.text(element->span()))))
      .note("the list's own annotation decides, and it has no `!`", alias.span())
      .help("add `!` to the list's annotation, or remove that annotation");
}

}  // namespace schemacheck::lint
