#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/kernel/marks.hpp"
#include "rules/project_rule.hpp"
#include "rules/types.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule needless_write_rule{
    .code = "needless-write",
    .group = "kernel",
    .severity = Severity::Warning,
    .summary = "A `!` on a tensor that every kernel only reads",
    .harm =
        "`torch.compile` copies the tensor before the call and back after it, unless it can prove "
        "that needless, and cannot move the call past other readers of the tensor.",
    .bad = R"x(// ops.cpp
void twice(at::Tensor& out, const at::Tensor& x) { out.copy_(x * 2); }
TORCH_LIBRARY(lab, m) { m.def("twice(Tensor! out, Tensor! x) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("twice", twice); })x",
    .good = R"x(// ops.cpp
void twice(at::Tensor& out, const at::Tensor& x) { out.copy_(x * 2); }
TORCH_LIBRARY(lab, m) { m.def("twice(Tensor! out, Tensor x) -> ()"); }
TORCH_LIBRARY_IMPL(lab, CPU, m) { m.impl("twice", twice); })x",
    .limits =
        "Quiet unless every kernel is followed whole and writes some other marked argument: a mark "
        "that alone keeps or orders the call is deliberate. So is one on an argument that the "
        "kernels never mention, or that a result aliases. A note when only some files are checked.",
};

namespace {

bool is_returned(const Schema& schema, Argument argument) {
  return std::ranges::any_of(schema.returns(), [&](Argument result) {
    return result.alias() && result.alias() == argument.alias();
  });
}

/// One list of names in `mutates_args` mends them all.
Report report_together(const project::Operator& op, std::span<const Argument> only_read,
                       Reporter& reporter) {
  std::vector<std::string> names;
  for (const Argument argument : only_read) names.push_back(support::quote(argument.name()));
  Report report =
      reporter.report(only_read[0].name_span(),
                      fmt::format("{} only reads {}, which its inferred schema marks as written",
                                  support::quote(op.name.display()), fmt::join(names, ", ")));
  report.help("let `mutates_args` name only the tensors that the kernel writes");
  return report;
}

}  // namespace

void check_needless_write(const project::Operator& op, const project::Project& project,
                          Reporter& reporter) {
  if (!op.schema->is_mutable() || op.name.space.is_builtin()) return;
  const std::string_view doubt =
      project.is_whole() ? "" : "a kernel in a file that was not named may write it";
  const std::vector<analysis::Effects::OfArgument>& effects =
      project.analyses().effects(op).arguments;
  const Range<Argument> arguments = op.schema->arguments();
  bool is_kept_anyway = false;
  for (std::size_t index = 0; index < effects.size(); ++index) {
    is_kept_anyway |=
        arguments[index].is_write() && effects[index].written != analysis::Written::No;
  }
  std::vector<Argument> unnamed;  // that `"unknown"` or a wrapper marks
  for (std::size_t index = 0; is_kept_anyway && index < effects.size(); ++index) {
    const Argument argument = arguments[index];
    if (!argument.is_write() || effects[index].written != analysis::Written::No ||
        !effects[index].is_used || !is_tensor_like(argument.type()) ||
        is_returned(*op.schema, argument)) {
      continue;
    }
    const std::string claim = fmt::format("{} only reads {}", support::quote(op.name.display()),
                                          support::quote(argument.name()));
    if (const registration::MutatedArguments* mutated = marks_source(op)) {
      const auto name = std::ranges::find(mutated->names, argument.name(),
                                          &registration::MutatedArguments::Name::text);
      if (name == mutated->names.end()) {
        unnamed.push_back(argument);
        continue;
      }
      reporter.report(name->where, claim + ", which `mutates_args` names")
          .harmless(doubt)
          .help("remove it there")
          .fix(doubt.empty() ? without_name(*mutated, argument.name()) : std::nullopt);
    } else if (op.origin() == registration::Origin::Written) {
      Report report =
          reporter.report(typed_name(argument), claim + ", which the schema marks with `!`");
      report.harmless(doubt).help("remove the mark");
      if (doubt.empty() && !op.definition->mutates_args)
        report.guess(alias_or_type_span(argument), "");
    } else if (op.is_signature_only()) {
      unnamed.push_back(argument);
    }
  }
  if (!unnamed.empty()) report_together(op, unnamed, reporter).harmless(doubt);
}

}  // namespace schemacheck::detail::rules
