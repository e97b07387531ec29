// The part of `namespace-mismatch` that needs a project, and so is not in the library.

#include <fmt/format.h>

#include "rules/bindings.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

void check_binding_namespaces(const project::Project& project, Reporter& reporter) {
  for (const project::Binding& binding : project.bindings()) {
    const support::MappedText& written = binding->op.written;
    const registration::LibraryNamespace& library = binding->op.library;
    const std::size_t colons = written.text().find("::");
    if (library.kind != project::Namespace::Kind::Literal || colons == std::string::npos ||
        binding->is_part_of_definition || binding->is_guessed)
      continue;
    const std::string space = written.text().substr(0, colons);
    if (space == library.name) continue;
    reporter
        .report(written, {0, static_cast<std::uint32_t>(colons)},
                fmt::format("the binding is for namespace {}, but its library is {}",
                            support::quote(space), support::quote(library.name)))
        .kind("binding")
        .help("leave the namespace out, or move the binding to its own library");
  }
}

}  // namespace schemacheck::detail::rules
