#include <cstdint>

#include <fmt/format.h>

#include "rules/schema_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule namespace_mismatch_rule{
    .code = "namespace-mismatch",
    .group = "registration",
    .summary = "A written namespace that is not the library's",
    .harm = "PyTorch refuses the definition or the binding, and the library fails to load.",
    .bad = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("labs::blur(Tensor x) -> Tensor"); })",
    .good = R"(// ops.cpp
TORCH_LIBRARY(lab, m) { m.def("lab::blur(Tensor x) -> Tensor"); })",
};

void check_namespace_mismatch(const Subject& subject, Reporter& reporter) {
  const std::string_view library = subject.options.library_namespace;
  if (library.empty()) return;
  const std::string_view written = subject.schema.namespace_name();
  if (written.empty() || written == library) return;
  const Span span = subject.schema.namespace_span();
  const auto base_size = static_cast<std::uint32_t>(subject.schema.base_name().size());
  reporter
      .report(span, fmt::format("the schema is in namespace {}, but its library is {}",
                                support::quote(written), support::quote(library)))
      .help("leave the namespace out, or move the definition to its own library")
      .guess({span.begin, subject.schema.name_span().end - base_size}, "");
}

}  // namespace schemacheck::detail::rules
