#include "rules/unbuilt_files.hpp"

#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

std::string_view UnbuiltFiles::excuse(const project::Binding& binding) {
  const auto [entry, is_new] = known_.try_emplace({binding.unit, binding.name.space});
  if (is_new) entry->second = is_left_behind(binding);
  return entry->second ? "the build names the file of the definitions, but not this one" : "";
}

bool UnbuiltFiles::is_left_behind(const project::Binding& binding) const {
  if (binding->language != support::Language::Cpp || project_.in_build(binding.unit).is_named) {
    return false;
  }
  bool has_built_definition = false;
  for (const project::Operator& op : project_.operators()) {
    if (op.is_from_registry() || op.definition->definer != registration::Definer::Cpp) continue;
    if (!op.name.space.could_be(binding.name.space)) continue;
    // A file with definitions of its own may be for another build, whose list was not found.
    if (op.unit == binding.unit) return false;
    has_built_definition = has_built_definition || project_.in_build(op.unit).is_named;
  }
  return has_built_definition;
}

}  // namespace schemacheck::detail::rules
