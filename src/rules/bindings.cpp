#include "rules/bindings.hpp"

#include <map>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "rules/project_rule.hpp"
#include "support/quote.hpp"
#include "torch/dispatch_keys.hpp"

namespace schemacheck::detail::rules {
namespace {

/// These limits keep the work linear. A binding is left alone if its name has more definitions than
/// the first, or if more than the second are equally near to it.
constexpr std::size_t most_definitions = 256;
constexpr std::size_t most_variants = 16;

/// Keeps the variants that satisfy the predicate, if there are any.
void prefer(Variants& variants, const auto& predicate) {
  if (std::ranges::any_of(variants, predicate)) {
    std::erase_if(variants, [&](const project::Operator* op) { return !predicate(op); });
  }
}

}  // namespace

bool has_kernel_for(const project::Operator& op, std::string_view key) {
  return std::ranges::any_of(op.bindings, [&](const project::Binding* binding) {
    return (*binding)->role == Role::Kernel && key_of(*binding) == key;
  });
}

bool serves_as_fake(const project::Binding& binding) {
  return binding->role == Role::Fake ||
         (binding->role == Role::Kernel && key_of(binding) == "Meta");
}

bool has_fake(const project::Operator& op) {
  return std::ranges::any_of(op.bindings,
                             [](const project::Binding* one) { return serves_as_fake(*one); });
}

bool has_unread_binding(const project::Project& project, const project::Namespace& space,
                        Role role) {
  return std::ranges::any_of(project.skipped(), [&](const auto& skipped) {
    return skipped->only_binds && !skipped->is_unused && skipped.name.space.could_be(space) &&
           (role == Role::Fake ? skipped->may_bind_fake : skipped->may_bind_kernel);
  });
}

bool is_unconditional(const semantic::Branches& branches) {
  return std::ranges::all_of(branches,
                             [](semantic::Branch arm) { return arm == semantic::Branch{}; });
}

std::optional<support::Location> where_traced(const project::Operator& op,
                                              const project::Project& project) {
  std::vector<support::Location> places;
  for (const project::Use* use : project.uses_of(op.name)) {
    if (!(*use)->may_raise) places.push_back((*use)->callee);
  }
  // The function of a `custom_op` becomes the operator.
  for (const project::Binding* binding : op.bindings) {
    if (!(*binding)->is_part_of_definition) continue;
    for (const semantic::Function* function : (*binding)->functions)
      places.push_back(function->where);
  }
  return project.python().tracer_of(std::move(places));
}

bool has_role(const project::Operator& op, Role role) {
  return std::ranges::any_of(
      op.bindings, [&](const project::Binding* binding) { return (*binding)->role == role; });
}

bool is_behind_generator(const project::Binding& binding, const project::Operator& op) {
  if (binding->convention == registration::Binding::Convention::Generated) return true;
  return op.definition->definer == registration::Definer::Yaml &&
         (binding->language == support::Language::Cpp || op.definition->is_prototype);
}

Variants variants_for(const project::Binding& binding, const project::Project& project) {
  Variants variants;
  const std::span<const project::Operator> all = project.find(binding.name);
  if (all.size() > most_definitions) return variants;
  for (const project::Operator& op : all) {
    if (!op.is_from_registry() && is_behind_generator(binding, op)) continue;
    // A `custom_op` may be replaced by a later one, so a binding in its file could mean either.
    const bool may_be_replaced = !op.is_from_registry() && op.unit == binding.unit &&
                                 op.definition->definer == registration::Definer::CustomOp &&
                                 !binding->is_part_of_definition;
    if (may_be_replaced || std::ranges::find(op.bindings, &binding) != op.bindings.end()) {
      variants.push_back(&op);
    }
  }
  prefer(variants, [](const project::Operator* op) { return !op->is_from_registry(); });
  prefer(variants, [&](const project::Operator* op) {
    return !op->is_from_registry() && op->unit == binding.unit;
  });
  if (variants.size() > most_variants) variants.clear();
  return variants;
}

std::vector<const semantic::Function*> plain_functions(const project::Binding& binding) {
  if (binding->convention != registration::Binding::Convention::Python) return {};
  std::vector<const semantic::Function*> functions = binding->functions;
  std::erase_if(functions, [](const semantic::Function* function) {
    return function->is_disguised || function->is_method || function->takes_pointers ||
           function->language != support::Language::Python;
  });
  return functions;
}

PythonFit::PythonFit(const project::Project& project, project::PythonRole role)
    : analyses_(project.analyses()), role_(role) {
  std::map<const semantic::Function*, const project::QualifiedName*> first_names;
  for (const project::Binding& binding : project.bindings()) {
    if (binding->language != support::Language::Python) continue;
    for (const semantic::Function* function : binding->functions) {
      const project::QualifiedName* first =
          first_names.try_emplace(function, &binding.name).first->second;
      if (*first != binding.name) shared_.insert(function);
    }
  }
}

std::optional<project::PythonMisfit> PythonFit::misfit(const Variants& variants,
                                                       const semantic::Function& function) const {
  // Each hint and `return` of a function that serves several operators may be for another of them.
  const bool is_generic = shared_.contains(&function) || project::arity_of(function).is_open;
  std::optional<project::PythonMisfit> first;
  for (const project::Operator* op : variants) {
    auto found = project::parameter_misfit(*op->schema, function, role_);
    if (!found || (is_generic && found->kind == "hint")) {
      found = project::result_misfit(analyses_, *op->schema, function, role_);
      if (!found || (is_generic && !found->fails_always)) return std::nullopt;
    }
    if (!first) first = std::move(found);
  }
  return first;
}

std::string name_in_messages(const project::Operator& op) {
  std::string name = support::quote(op.name.display());
  if (op.is_from_registry() || op.definition->function.empty() ||
      op.definition->function == op.name.base)
    return name;
  return fmt::format("{} (registered as {})", support::quote(op.definition->function), name);
}

void show_schema(Report& report, const project::Operator& op, Span span) {
  if (op.is_from_registry()) {
    report.note(fmt::format("the registry has `{}`", format(*op.schema)));
  } else {
    report.also(op.locate(span),
                op.origin() == registration::Origin::Written ? "the schema" : "the operator");
  }
}

std::string_view kind_of(const project::Misfit& misfit, const Schema& schema) {
  if (!misfit.kind.empty()) return misfit.kind;
  if (misfit.in_schema == schema.arguments_span()) return "argument-count";
  return misfit.in_schema.begin < schema.arguments_span().end ? "argument-type" : "result";
}

void explain(Report& report, const project::Operator& op, const project::Misfit& misfit) {
  report.kind(kind_of(misfit, *op.schema));
  if (!misfit.harm.empty()) report.note(misfit.harm);
  show_schema(report, op, misfit.in_schema);
  report.help(misfit.help);
}

}  // namespace schemacheck::detail::rules
