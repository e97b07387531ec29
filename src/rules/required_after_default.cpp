#include <fmt/format.h>

#include "rules/checks.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {

void report_required_after_default(Context& context, Argument required, Argument defaulted) {
  context
      .report("required-after-default", required.name_span(),
              fmt::format("required argument {} follows {}, which has a default",
                          support::quote(required.name()), support::quote(defaulted.name())))
      .note("a positional call can never leave this out", defaulted.span())
      .help("give the list a default, move it forward, or put `*` before it");
}

}  // namespace schemacheck::lint
