#include "rules/kernel/marks.hpp"

#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/bindings.hpp"

namespace schemacheck::detail::rules {
namespace {

std::vector<std::string_view> names_but(const registration::MutatedArguments& mutated,
                                        std::string_view removed) {
  std::vector<std::string_view> names;
  for (const registration::MutatedArguments::Name& name : mutated.names) {
    if (name.text != removed) names.push_back(name.text);
  }
  return names;
}

std::string display_of(char bracket, const std::vector<std::string_view>& names) {
  if (names.empty()) return bracket == '[' ? "[]" : "()";
  const std::string_view closer = bracket == '['      ? "]"
                                  : bracket == '{'    ? "}"
                                  : names.size() == 1 ? ",)"
                                                      : ")";
  return fmt::format("{}\"{}\"{}", bracket, fmt::join(names, "\", \""), closer);
}

}  // namespace

const registration::MutatedArguments* marks_source(const project::Operator& op) {
  const std::optional<registration::MutatedArguments>& mutated = op.definition->mutates_args;
  return mutated && op.origin() == registration::Origin::Hints ? &*mutated : nullptr;
}

std::optional<Fix> with_names(const registration::MutatedArguments& mutated,
                              const std::vector<std::string_view>& added) {
  if (mutated.bracket == 0) return std::nullopt;
  std::vector<std::string_view> names = names_but(mutated, {});
  const Span whole = mutated.where.span;
  if (whole.size() == display_of(mutated.bracket, names).size()) {
    names.insert(names.end(), added.begin(), added.end());
    return Fix{false, {{whole, display_of(mutated.bracket, names)}}};
  }
  // It has a layout of its own, and perhaps comments.
  const std::uint32_t at = names.empty() ? whole.begin + 1 : mutated.names.back().where.span.end;
  const std::string listed = fmt::format("\"{}\"", fmt::join(added, "\", \""));
  return Fix{false, {{{at, at}, names.empty() ? listed + "," : ", " + listed}}};
}

std::optional<Fix> without_name(const registration::MutatedArguments& mutated,
                                std::string_view removed) {
  if (mutated.bracket == 0 || mutated.has_comment) return std::nullopt;
  return Fix{false,
             {{mutated.where.span, display_of(mutated.bracket, names_but(mutated, removed))}}};
}

std::string_view why_traced_through(const project::Operator& op, const project::Project& project) {
  if (!has_kernel_for(op, "CompositeImplicitAutograd") ||
      !project.analyses().conduct(op).is_traceable)
    return {};
  return "its composite kernel only calls ATen, so `torch.compile` traces through it";
}

Span typed_name(Argument argument) { return {argument.span().begin, argument.name_span().end}; }

void show_trail(Report& report, std::span<const analysis::Trail::Step> steps) {
  for (const analysis::Trail::Step& step : steps) report.also(step.where, step.message);
}

}  // namespace schemacheck::detail::rules
