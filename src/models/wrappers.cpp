#include "models/wrappers.hpp"

#include "models/reader.hpp"

namespace schemacheck::models {
namespace {

void add_wrappers(std::span<const Entry> entries, Wrappers& wrappers) {
  constexpr std::string_view operators = "torch.ops.";
  for (const Entry& entry : entries) {
    for (const std::string& name : entry.functions) {
      if (entry.defines) wrappers.functions.emplace_back(*entry.defines).function = name;
    }
    if (!entry.like.starts_with(operators)) continue;
    for (const std::string& name : entry.attributes)
      wrappers.namespaces.push_back({name, entry.like.substr(operators.size())});
  }
}

}  // namespace

Wrappers::Wrappers(std::span<const Entry> entries) {
  add_wrappers(entries, *this);
  // Many runs need no other model, and so do not read them.
  static const std::vector<Entry> built_in = built_in_entries("wrappers.toml");
  add_wrappers(built_in, *this);
}

Entry entry_of(const Wrapper& wrapper) {
  return {.functions = {wrapper.function, "*." + wrapper.function}, .defines = wrapper};
}

}  // namespace schemacheck::models
