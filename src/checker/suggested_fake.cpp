#include "checker/suggested_fake.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rules/bindings.hpp"
#include "rules/names.hpp"
#include "support/search.hpp"
#include "support/text.hpp"
#include "torch/python_names.hpp"

namespace schemacheck::checker {
namespace {

constexpr std::size_t widest_signature = 88;

/// A name that Python reserves, or that the fake needs for itself, gets a `_`.
std::vector<std::string> python_names(const project::Operator& op,
                                      const project::Project& project) {
  std::vector<std::string> names;
  for (const auto& argument : project.analyses().effects(op, analysis::Depth::Thorough).arguments) {
    std::string name = argument.name;
    while (torch::is_python_keyword(name) || std::ranges::count(names, name) > 0 || name.empty() ||
           support::is_one_of(name, {"torch", "math", "min", "max", "len", "int", "bool"}))
      name += '_';
    names.push_back(std::move(name));
  }
  return names;
}

/// The default as Python code. It contains `?` if Python receives something other than the schema
/// spells, as for a dtype.
std::string python_default(Value value, Type type) {
  if (type.kind() == TypeKind::Optional) type = type.elements().front();
  switch (value.kind()) {
    case ValueKind::None: return "None";
    case ValueKind::Bool: return value.integer() != 0 ? "True" : "False";
    case ValueKind::Int:
      return type.kind() == TypeKind::ScalarType || type.kind() == TypeKind::MemoryFormat
                 ? "?"
                 : fmt::to_string(value.integer());
    case ValueKind::Float:
      return std::isfinite(value.number()) ? std::string(value.spelling()) : "?";
    case ValueKind::String:
      return std::ranges::all_of(
                 value.string(),
                 [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; })
                 ? fmt::format("\"{}\"", value.string())
                 : "?";
    case ValueKind::List: {
      std::vector<std::string> items;
      for (const Value item : value.elements()) items.push_back(python_default(item, type));
      return fmt::format("({}{})", fmt::join(items, ", "), items.size() == 1 ? "," : "");
    }
    default: return "?";
  }
}

/// PyTorch leaves out an argument that equals its default, so the function needs them all.
std::string signature_of(const Schema& schema, const std::vector<std::string>& names) {
  std::vector<std::string> parameters;
  bool has_star = false;
  bool has_default = false;
  auto name = names.begin();
  for (const Argument argument : schema.arguments()) {
    const std::optional<Value> given = argument.default_value();
    if (argument.is_kwarg_only() ? *name != argument.name() : has_default && !given) return "?";
    if (argument.is_kwarg_only() && !std::exchange(has_star, true)) parameters.emplace_back("*");
    parameters.push_back(*name++ + (given ? '=' + python_default(*given, argument.type()) : ""));
    has_default |= given.has_value();
  }
  const std::string line = fmt::format("def _({}):", fmt::join(parameters, ", "));
  return line.size() <= widest_signature
             ? line
             : fmt::format("def _(\n    {},\n):", fmt::join(parameters, ",\n    "));
}

}  // namespace

const analysis::metadata::Description& description_of(const project::Operator& op,
                                                      const project::Project& project) {
  return project.analyses().description(op, python_names(op, project));
}

std::string suggested_fake(const project::Operator& op, const project::Project& project) {
  // PyTorch refuses a fake beside a kernel that has no key.
  const auto rules_out = [](const project::Binding* binding) {
    return detail::rules::serves_as_fake(*binding) ||
           ((*binding)->role == registration::Binding::Role::Kernel &&
            (key_of(*binding).empty() || key_of(*binding) == "CompositeImplicitAutograd"));
  };
  if (op.is_from_registry() || op.name.space.kind != project::Namespace::Kind::Literal ||
      op.is_signature_only() || std::ranges::any_of(op.bindings, rules_out) ||
      !project::implementation_of(op).is_whole)
    return {};
  const std::string& body = description_of(op, project).body;
  const std::string signature = signature_of(*op.schema, python_names(op, project));
  if (body.empty() || support::contains(signature, "?")) return {};
  return fmt::format("{}@torch.library.register_fake(\"{}\")\n{}\n{}",
                     support::contains(body, "math.") ? "import math\n\n\n" : "", op.name.display(),
                     signature, body);
}

}  // namespace schemacheck::checker
