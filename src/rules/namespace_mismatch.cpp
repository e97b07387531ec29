#include <cstdint>

#include <fmt/format.h>

#include "rules/checks.hpp"
#include "support/quote.hpp"

namespace schemacheck::lint {

void check_namespace_mismatch(Context& context) {
  const std::string_view library = context.options.library_namespace;
  const std::string_view written = context.schema.namespace_name();
  if (written.empty() || written == library) return;
  const Span span = context.schema.namespace_span();
  const auto base_size = static_cast<std::uint32_t>(context.schema.base_name().size());
  context
      .report("namespace-mismatch", span,
              fmt::format("the schema is in namespace {}, but its library is {}",
                          support::quote(written), support::quote(library)))
      .help("leave the namespace out, or move the definition to its own library")
      .guess({span.begin, context.schema.name_span().end - base_size}, "");
}

}  // namespace schemacheck::lint
