#include <fmt/format.h>

#include "rules/names.hpp"
#include "rules/schema_rule.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule python_keyword_rule{
    .code = "python-keyword",
    .group = "correctness",
    .severity = Severity::Warning,
    .summary = "An argument named like a Python keyword, in an operator that writes",
    .harm =
        "`torch.compile` generates Python that passes every argument of such an operator by "
        "keyword, and that code is a syntax error.",
    .bad = "lab::shrink(Tensor(a!) x, float lambda) -> ()",
    .good = "lab::shrink(Tensor(a!) x, float lambda_) -> ()",
};

void check_python_keyword(const Subject& subject, Reporter& reporter) {
  if (!subject.is_custom || subject.written_arguments == 0) return;
  for (const Argument argument : subject.arguments) {
    const std::string_view name = argument.name();
    // The parser refuses Python's other keywords.
    if (!is_one_of(name, {"async", "await", "except", "finally", "from", "lambda", "nonlocal",
                          "try", "yield"})) {
      continue;
    }
    reporter
        .report(argument.name_span(),
                fmt::format("argument `{}` is a Python keyword, in an operator that writes", name))
        .note("`torch.compile` passes it by keyword in generated Python, which is a syntax error")
        .help(fmt::format("rename it, for example to `{}_`", name));
  }
}

}  // namespace schemacheck::detail::rules
