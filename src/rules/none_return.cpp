#include "rules/checks.hpp"
#include "rules/shapes.hpp"

namespace schemacheck::lint {

void check_none_return(Context& context) {
  if (!is_lone_none(context.returns) || context.schema.is_varret()) return;
  context
      .report("none-return", context.returns.front().type().span(),
              "`-> None` declares one return, not zero")
      .note("a C++ kernel that returns `void` does not match it")
      .help("write `-> ()`")
      .fix(context.schema.returns_span(), "()");
}

}  // namespace schemacheck::lint
