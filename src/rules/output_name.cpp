#include <fmt/format.h>

#include "rules/alias_sets.hpp"
#include "rules/checks.hpp"
#include "rules/names.hpp"
#include "rules/shapes.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {
namespace {

// Whole names only: `attention_out` is nearly always an earlier step's output, passed in.
bool is_named_like_an_output(std::string_view name) {
  if (name.ends_with("_tensor")) name = name.substr(0, name.rfind('_'));
  return is_one_of(name, {"out", "outs", "output", "outputs", "dst", "result"});
}

// A backward operator reads the output of its forward one.
bool is_backward(std::string_view name) {
  return has_part(name, "backward") || has_part(name, "bwd") || has_part(name, "grad");
}

}  // namespace

void check_output_name(Context& context) {
  if (context.has_reported("no-effect") || is_backward(context.schema.base_name())) return;
  std::optional<FreshSets> fresh;
  for (const Argument argument : context.arguments) {
    if (argument.alias() || !is_tensor_like(argument.type())) continue;
    if (!is_named_like_an_output(argument.name())) continue;
    Report report = context.report(
        "output-name", argument.name_span(),
        fmt::format("{} is named like an output, but has no `!`", support::quote(argument.name())));
    report.help("mark it as written if the kernel writes it");
    if (!argument.type().spelling().starts_with("Tensor")) continue;  // written as a `Union`
    if (!fresh) fresh.emplace(context.schema);
    report.guess(end_of(base_type(argument.type()).span()), fmt::format("({}!)", fresh->next()));
  }
}

}  // namespace schemacheck::lint
