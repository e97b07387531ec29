#include <optional>
#include <string_view>

#include <fmt/format.h>

#include "rules/schema_rule.hpp"
#include "torch/python_names.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule python_keyword_rule{
    .code = "python-keyword",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "An argument named like a Python keyword, or `self` beside `input`",
    .harm =
        "Inductor, the default back end of `torch.compile`, makes a Python signature from the "
        "schema, with `input` for `self`, and raises. For an operator that writes, a keyword fails "
        "under `aot_eager` too.",
    .bad = "lab::shrink(Tensor(a!) x, float lambda) -> ()",
    .good = "lab::shrink(Tensor(a!) x, float lambda_) -> ()",
    .limits =
        "It does not check PyTorch's own operators: those in `aten`, `prim` or `prims`, and the "
        "native dialect.",
};

void check_python_keyword(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom) return;
  std::optional<Span> self;
  std::optional<Span> input;
  for (const Argument argument : subject.arguments) {
    const std::string_view name = argument.name();
    if (name == "self") self = argument.name_span();
    if (name == "input") input = argument.name_span();
    if (!torch::is_python_keyword(name)) continue;
    reporter.report(argument.name_span(), fmt::format("argument `{}` is a Python keyword", name))
        .note("Inductor makes a Python signature from the schema, and raises")
        .help(fmt::format("rename it, for example to `{}_`", name));
  }
  if (!self || !input) return;
  reporter.report(*self, "Inductor renames argument `self` to `input`, which is taken")
      .note("the other argument", *input)
      .help("rename one of them");
}

}  // namespace schemacheck::detail::rules
