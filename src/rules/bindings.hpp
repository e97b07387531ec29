#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "project/misfit.hpp"
#include "project/python_fit.hpp"
#include "rules/project_rule.hpp"

/// Questions about bindings that several rules ask.
namespace schemacheck::detail::rules {

using project::key_of;
using Role = registration::Binding::Role;
using Variants = std::vector<const project::Operator*>;

bool has_kernel_for(const project::Operator& op, std::string_view key);
/// A fake, or a Meta kernel.
bool serves_as_fake(const project::Binding& binding);
bool has_fake(const project::Operator& op);

/// Whether a kernel, or a fake, is bound to a name that is not known and may be in the namespace.
bool has_unread_binding(const project::Project& project, const project::Namespace& space,
                        Role role);

/// Outside every conditional.
bool is_unconditional(const semantic::Branches& branches);

/// Where the project compiles, exports or `opcheck`s the operator, if it does.
std::optional<support::Location> where_traced(const project::Operator& op,
                                              const project::Project& project);

bool has_role(const project::Operator& op, Role role);

/// Whether the operator is from YAML, whose generator may adapt a C++ kernel to the schema.
bool is_behind_generator(const project::Binding& binding, const project::Operator& op);
/// The definitions that a binding may meet when it is loaded, nearest only.
Variants variants_for(const project::Binding& binding, const project::Project& project);
/// The Python functions that a binding surely calls just as they are declared.
std::vector<const semantic::Function*> plain_functions(const project::Binding& binding);

/// Compares the Python kernels, or the fakes, with their operators.
class PythonFit {
 public:
  PythonFit(const project::Project& project, project::PythonRole role);

  /// How the function fails the first of the variants, if it fits none of them.
  [[nodiscard]] std::optional<project::PythonMisfit> misfit(
      const Variants& variants, const semantic::Function& function) const;

 private:
  const project::Analyses& analyses_;
  project::PythonRole role_;
  std::set<const semantic::Function*> shared_;  // by several operators
};

/// Reports each binding whose written namespace is not that of its library.
void check_binding_namespaces(const project::Project& project, Reporter& reporter);

/// The quoted name. Where a wrapper has renamed the user's function, that comes first.
std::string name_in_messages(const project::Operator& op);

/// Shows a span of the operator's schema, or quotes one that has no place.
void show_schema(Report& report, const project::Operator& op, Span span);
/// Adds the harm, the schema and the remedy.
void explain(Report& report, const project::Operator& op, const project::Misfit& misfit);
/// The word by which a baseline knows a misfit.
std::string_view kind_of(const project::Misfit& misfit, const Schema& schema);

}  // namespace schemacheck::detail::rules
