#include "registration/yaml/kernels.hpp"

#include <string>

#include "support/search.hpp"

namespace schemacheck::registration::yaml {
namespace {

std::vector<const semantic::cpp::Function*> generated_callees(const semantic::cpp::Symbols& symbols,
                                                              FileId file,
                                                              std::string_view written) {
  syntax::cpp::Name name = syntax::cpp::split_name(written);
  if (name.parts.empty()) return {};
  auto found = symbols.definitions_of(file, name);
  if (!found.empty() || name.parts.size() == 1) return found;
  // The generators put the namespace `native` before the last part.
  name.parts.insert(name.parts.end() - 1, "native");
  return symbols.definitions_of(file, name);
}

}  // namespace

void find_kernels(const semantic::cpp::Symbols& symbols, FileId file, Facts& facts) {
  const std::string_view text = symbols.files().snapshot().text(file);
  for (Binding& binding : facts.bindings) {
    std::string written(binding.function_where.span.in(text));
    std::erase_if(written, [](char c) { return c == '"' || c == '\''; });
    const std::string_view op = binding.op.written.text();
    // torchgen gives the default kernel of an out variant this suffix.
    if (binding.is_guessed && op.ends_with("out") && support::contains(op, ".")) written += "_out";
    // A kernel that takes symbolic sizes has another suffix.
    auto found = generated_callees(symbols, file, written);
    if (found.empty()) found = generated_callees(symbols, file, written + "_symint");
    binding.functions.assign(found.begin(), found.end());
  }
  std::erase_if(facts.bindings, [](const Binding& binding) { return binding.functions.empty(); });
}

}  // namespace schemacheck::registration::yaml
