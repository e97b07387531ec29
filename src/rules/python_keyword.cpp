#include <fmt/format.h>

#include "rules/checks.hpp"
#include "rules/names.hpp"

namespace schemacheck::lint {

void check_python_keyword(Context& context) {
  for (const Argument argument : context.arguments) {
    const std::string_view name = argument.name();
    // The parser refuses Python's other keywords.
    if (!is_one_of(name, {"async", "await", "except", "finally", "from", "lambda", "nonlocal",
                          "try", "yield"})) {
      continue;
    }
    context
        .report("python-keyword", argument.name_span(),
                fmt::format("argument `{}` is a Python keyword, in an operator that writes", name))
        .note("`torch.compile` passes it by keyword in generated Python, which is a syntax error")
        .help(fmt::format("rename it, for example to `{}_`", name));
  }
}

}  // namespace schemacheck::lint
