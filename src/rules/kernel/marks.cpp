#include "rules/kernel/marks.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/bindings.hpp"

namespace schemacheck::detail::rules {

const registration::MutatedArguments* marks_source(const project::Operator& op) {
  const std::optional<registration::MutatedArguments>& mutated = op.definition->mutates_args;
  return mutated && op.origin() == registration::Origin::Hints ? &*mutated : nullptr;
}

std::optional<Fix> rewritten(const registration::MutatedArguments& mutated,
                             std::span<const std::string_view> added, std::string_view removed) {
  if (mutated.bracket == 0) return std::nullopt;
  std::vector<std::string> names;
  for (const registration::MutatedArguments::Name& name : mutated.names) {
    if (name.text != removed) names.push_back(fmt::format("\"{}\"", name.text));
  }
  for (const std::string_view name : added) names.push_back(fmt::format("\"{}\"", name));
  const std::string listed = fmt::to_string(fmt::join(names, ", "));
  const std::string text = mutated.bracket == '[' ? fmt::format("[{}]", listed)
                           : mutated.bracket == '{' && !names.empty()
                               ? fmt::format("{{{}}}", listed)
                               : fmt::format("({}{})", listed, names.size() == 1 ? "," : "");
  return Fix{false, {Edit{mutated.where.span, text}}};
}

std::string_view why_traced_through(const project::Operator& op, const project::Effects& effects) {
  if (!effects.uses_only_aten || !has_kernel_for(op, "CompositeImplicitAutograd")) return {};
  return "its composite kernel only calls ATen, so `torch.compile` traces through it";
}

Span typed_name(Argument argument) { return {argument.span().begin, argument.name_span().end}; }

void show_trail(Report& report, std::span<const project::Trail::Step> steps) {
  for (const project::Trail::Step& step : steps) report.also(step.where, step.message);
}

}  // namespace schemacheck::detail::rules
