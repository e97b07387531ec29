#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <schemacheck/format.hpp>

#include "rules/bindings.hpp"
#include "rules/project_rule.hpp"
#include "support/quote.hpp"

namespace schemacheck::detail::rules {

inline constexpr Rule conflicting_definition_rule{
    .code = "conflicting-definition",
    .group = "registration",
    .severity = Severity::Warning,
    .summary = "One operator written differently in two files, or in a file and a registry",
    .harm =
        "If both files are loaded, PyTorch refuses the second definition. If they are "
        "alternatives, the operator's signature depends on the build.",
    .bad = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, float radius) -> Tensor"))py",
    .good = R"py(# cpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor")
# gpu.py
torch.library.define("lab::blur", "(Tensor x, int radius) -> Tensor"))py",
    .limits =
        "Schemas are compared as PyTorch prints them. If a file has several versions, as in `#if` "
        "arms, one of them must agree. Tests, examples and operators of an unknown namespace are "
        "not checked. Nor are two files that each create the library, if the build names it or one "
        "of the files is a Python module of its own, since they are then separate extensions.",
};

namespace {

/// What PyTorch prints after the name, in which a bare `!` and spacing no longer show.
std::string signature_of(const Schema& schema) {
  const std::string printed = torch_string(schema);
  return printed.substr(printed.find('('));
}

/// The first argument or return in which `schema` differs from `other`, or else its name.
Span first_difference(const Schema& schema, const Schema& other) {
  const auto compare = [](Range<Argument> mine, Range<Argument> theirs, Span all) {
    for (std::size_t i = 0; i < mine.size(); ++i) {
      if (i == theirs.size() || torch_string(mine[i]) != torch_string(theirs[i]) ||
          mine[i].is_kwarg_only() != theirs[i].is_kwarg_only()) {
        return std::optional(mine[i].span());
      }
    }
    return mine.size() == theirs.size() ? std::nullopt : std::optional(all);
  };
  return compare(schema.arguments(), other.arguments(), schema.arguments_span())
      .value_or(compare(schema.returns(), other.returns(), schema.returns_span())
                    .value_or(schema.name_span()));
}

/// The files that create a library, and whether that is for one extension alone: the build gives
/// its name, or the file is a module of its own.
using Creators = std::map<support::FileId, bool>;

Creators creators_in(const project::Project& project) {
  const std::set<support::FileId> modules = extension_modules(project);
  Creators files;
  for (const project::Library& library : project.libraries()) {
    if (library->kind != registration::Library::Kind::Def) continue;
    files[library.unit] |=
        library->library.kind == registration::LibraryNamespace::Kind::FromBuild ||
        modules.contains(library.unit);
  }
  return files;
}

/// Whether the two belong to different extensions, or to different builds of one.
bool are_apart(const project::Operator& one, const project::Operator& other,
               const Creators& creators) {
  if (one.is_from_registry() || !creators.contains(one.unit) || !creators.contains(other.unit))
    return false;
  return creators.at(one.unit) || creators.at(other.unit);
}

/// The first definition of each file that shares no signature with `known`.
Variants strangers_to(const std::set<std::string>& known, const Variants& others) {
  std::map<support::FileId, const project::Operator*> by_file;
  for (const project::Operator* op : others) {
    const auto entry = by_file.try_emplace(op->unit, op).first;
    if (known.contains(signature_of(*op->schema))) entry->second = nullptr;
  }
  Variants strangers;
  for (const auto& [file, op] : by_file) {
    if (op != nullptr) strangers.push_back(op);
  }
  return strangers;
}

void report_conflict(const project::Operator& op, const project::Operator& first,
                     Reporter& reporter) {
  Report report = reporter.report(
      op.locate(first_difference(*op.schema, *first.schema)),
      fmt::format("{} is defined differently in {}", support::quote(op.name.display()),
                  first.is_from_registry() ? "the registry" : "another file"));
  if (first.is_from_registry()) return show_schema(report, first, {});
  report.also(first.locate(first_difference(*first.schema, *op.schema)),
              "the other definition differs here");
}

/// Compares each file's definition with the registries', or else with the first file's.
void check_agreement(std::span<const project::Operator> same, const project::Project& project,
                     const Creators& creators, Reporter& reporter) {
  // An entry in YAML describes the only definition in code, even in an example.
  const bool is_described_in_yaml =
      same.size() == 2 && std::ranges::count_if(same, [](const project::Operator& op) {
                            return !op.is_from_registry() &&
                                   op.definition->definer == registration::Definer::Yaml;
                          }) == 1;
  Variants models;
  Variants others;
  for (const project::Operator& op : same) {
    if (op.is_from_registry()) {
      models.push_back(&op);
    } else if (!op.is_signature_only() &&
               (is_described_in_yaml || !project.stands_alone(op.unit))) {
      others.push_back(&op);
    }
  }
  if (models.empty()) {
    std::ranges::copy_if(others, std::back_inserter(models),
                         [&](const project::Operator* op) { return op->unit == others[0]->unit; });
  }
  std::set<std::string> known;
  for (const project::Operator* op : models) known.insert(signature_of(*op->schema));
  for (const project::Operator* op : strangers_to(known, others)) {
    if (!are_apart(*models.front(), *op, creators)) report_conflict(*op, *models.front(), reporter);
  }
}

}  // namespace

void check_conflicting_definition(const project::Project& project, Reporter& reporter) {
  const Creators creators = creators_in(project);
  for_each_name(project, [&](std::span<const project::Operator> same) {
    if (same.size() > 1 && same.front().name.space.kind != project::Namespace::Kind::Unknown) {
      check_agreement(same, project, creators, reporter);
    }
  });
}

}  // namespace schemacheck::detail::rules
