#include "rules/other_packages.hpp"

#include <algorithm>
#include <map>

#include "rules/namespaces.hpp"
#include "rules/project_rule.hpp"

namespace schemacheck::detail::rules {

std::string_view OtherPackages::excuse(const project::Use& use) {
  if (!std::exchange(has_searched_, true)) find_callers();
  if (!callers_.contains({use.unit, use.name.space})) return {};
  return "this file mostly uses operators that are not defined here, so another package may fill "
         "the namespace";
}

void OtherPackages::find_callers() {
  struct Names {
    std::set<std::string_view> absent;
    std::set<std::string_view> defined;
  };
  std::map<support::FileId, std::set<project::QualifiedName>> foreign;
  std::map<Caller, Names> own;
  for (const project::Use& use : project_.uses()) {
    const project::Namespace& space = use.name.space;
    if (space.kind != project::Namespace::Kind::Literal || is_filled_by_torch(space)) continue;
    if (project_.in(space).empty()) {
      foreign[use.unit].insert({space, use.name.base});
      continue;
    }
    Names& names = own[{use.unit, space}];
    const bool is_absent = project_.overloads(space, use.name.base).empty();
    (is_absent ? names.absent : names.defined).insert(use.name.base);
  }
  // Fewer may be slips, or an optional extra.
  constexpr std::size_t least_unknown = 3;
  for (const auto& [caller, names] : own) {
    const std::size_t unknown = std::max(foreign[caller.first].size(), names.absent.size());
    if (!names.absent.empty() && unknown >= least_unknown && unknown > names.defined.size()) {
      callers_.insert(caller);
    }
  }
}

}  // namespace schemacheck::detail::rules
