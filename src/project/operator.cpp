#include "project/operator.hpp"

#include <schemacheck/format.hpp>
#include "torch/dispatch_keys.hpp"

namespace schemacheck::project {

std::string Operator::text() const {
  const std::string formatted = format(*schema);
  return name.display() + formatted.substr(formatted.find('('));
}

std::string_view key_of(const Binding& binding) {
  using Kind = registration::DispatchKey::Kind;
  const registration::DispatchKey& key = binding->key;
  switch (key.kind) {
    case Kind::Key:
      return key.name == "CatchAll" ? "CompositeImplicitAutograd" : std::string_view(key.name);
    case Kind::DeviceType: return torch::key_of_device(key.name).value_or("");
    case Kind::Either:
      if (key.name == "default") return "CompositeExplicitAutograd";
      return torch::key_of_device(key.name).value_or(key.name);
    case Kind::None: break;
    case Kind::Unknown: return {};
  }
  const bool is_custom_op =
      binding->language == support::Language::Python && binding->is_part_of_definition;
  return is_custom_op ? "CompositeExplicitAutograd" : "CompositeImplicitAutograd";
}

}  // namespace schemacheck::project
