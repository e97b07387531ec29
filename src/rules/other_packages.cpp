#include "rules/other_packages.hpp"

#include <algorithm>
#include <map>

#include "rules/namespaces.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

std::string_view OtherPackages::excuse(const project::Use& use) {
  if (!std::exchange(has_searched_, true)) find_callers();
  if (!callers_.contains({use.unit, use.name.space})) return {};
  return "this file mostly uses namespaces that are not defined here, and their package may build "
         "this one too";
}

void OtherPackages::find_callers() {
  std::set<project::Namespace> named_by_build;
  for (const project::Library& library : project_.libraries()) {
    if (library->library.kind == project::Namespace::Kind::FromBuild) {
      named_by_build.insert(library.space);
    }
  }
  // Right and wrong calls count alike, so adding a mistake can never earn a file this excuse.
  std::map<support::FileId, std::set<project::QualifiedName>> foreign;
  std::map<Caller, std::set<std::string_view>> own;
  for (const project::Use& use : project_.uses()) {
    const project::Namespace& space = use.name.space;
    if (space.kind != project::Namespace::Kind::Literal || is_filled_by_torch(space)) continue;
    if (project_.in(space).empty()) {
      foreign[use.unit].insert({space, use.name.base});
    } else if (named_by_build.contains(space)) {
      own[{use.unit, space}].insert(use.name.base);
    }
  }
  for (const auto& [caller, names] : own) {
    // So many of this project's own names are no coincidence.
    constexpr std::ptrdiff_t many = 5;
    const auto is_defined = [&space = caller.second, this](std::string_view name) {
      return !project_.overloads(space, name).empty();
    };
    if (foreign[caller.first].size() > names.size() &&
        std::ranges::count_if(names, is_defined) < many)
      callers_.insert(caller);
  }
}

}  // namespace schemacheck::detail::rules
