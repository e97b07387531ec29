#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "rules/project_rule.hpp"
#include "rules/registration/coinciding.hpp"
#include "rules/registration/duplicate_operator.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule duplicate_operator_rule{
    .code = "duplicate-operator",
    .group = "registration",
    .summary = "One name and overload defined twice in one file",
    .harm =
        "PyTorch refuses the second definition, even an identical one, and the library fails "
        "to load.",
    .bad =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain(Tensor x, Tensor by) -> Tensor",
    .good =
        "lab::gain(Tensor x, float by) -> Tensor\n"
        "lab::gain.Tensor(Tensor x, Tensor by) -> Tensor",
    .limits =
        "Two definitions are reported only if one runs whenever the other does. So they may stand "
        "in different `#if` arms, conditions, functions, YAML sections or version ranges. A second "
        "`custom_op` replaces the first, so that is only a note.",
};

namespace {

struct DefiningStatement {
  support::Location name;
  support::FileId unit = 0;
  const registration::LibraryNamespace* library = nullptr;
  const semantic::Branches* branches = nullptr;
  bool is_custom_op = false;
};

using StatementsByName = std::map<project::QualifiedName, std::vector<DefiningStatement>>;

/// `def` with a name and a kernel that was not found, which the model has no schema for.
StatementsByName schemaless_statements(const project::Project& project) {
  StatementsByName found;
  for (const project::Binding& binding : project.bindings()) {
    if (!binding->is_part_of_definition || binding->language != support::Language::Cpp) continue;
    const bool has_schema =
        std::ranges::any_of(project.find(binding.name), [&](const project::Operator& op) {
          return !op.is_from_registry() && op.definition->statement == binding->statement;
        });
    if (has_schema) continue;
    found[binding.name].push_back(
        {binding->op.written.location(), binding.unit, &binding->op.library, &binding->branches});
  }
  return found;
}

void check_repeats(const project::QualifiedName& name, std::vector<DefiningStatement>& statements,
                   Reporter& reporter) {
  // Not by FileId, which depends on the order in which the files were given.
  std::ranges::stable_sort(statements, {}, [](const DefiningStatement& one) {
    return std::pair(one.name.file != one.unit, one.name.span.begin);
  });
  // Libraries of unknown namespace are told apart by where they are introduced.
  const bool is_unknown = name.space.kind == project::Namespace::Kind::Unknown;
  using Scope = std::tuple<support::FileId, support::FileId, std::uint32_t>;
  std::map<Scope, Coinciding<DefiningStatement>> seen;
  for (const DefiningStatement& second : statements) {
    const support::Location library = is_unknown ? second.library->where : support::Location{};
    const DefiningStatement* first =
        seen[{second.unit, library.file, library.span.begin}].add(*second.branches, second);
    if (first == nullptr) continue;
    reporter.report(defined_twice(name.display(), second.name, first->name))
        .harmless(first->is_custom_op && second.is_custom_op
                      ? "a second `custom_op` replaces the first"
                      : "");
  }
}

}  // namespace

void check_duplicate_operator(const project::Project& project, Reporter& reporter) {
  StatementsByName by_name = schemaless_statements(project);
  for_each_name(project, [&](std::span<const project::Operator> same) {
    if (same.size() == 1 && !by_name.contains(same.front().name)) return;
    for (const project::Operator& op : same) {
      if (op.is_from_registry() || op.is_signature_only()) continue;
      const registration::Definition& definition = *op.definition;
      by_name[op.name].push_back({op.name_where(), op.unit, &definition.library,
                                  &definition.branches,
                                  definition.definer == registration::Definer::CustomOp});
    }
  });
  for (auto& [name, statements] : by_name) check_repeats(name, statements, reporter);
}

}  // namespace schemacheck::detail::rules
