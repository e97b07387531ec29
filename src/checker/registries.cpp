#include "checker/registries.hpp"

#include <utility>

#include "workspace/installed_torch.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {

std::optional<std::string> path_of_registry(const std::string& name) {
  if (name == "installed") return workspace::find_installed_declarations();
  return workspace::find_declarations_beside(name).value_or(name);
}

Registries::Registries(const settings::Settings& settings) {
  settings::Settings own;
  own.parse = settings.parse;
  // A registry has what its own release had, and one of PyTorch's has type variables.
  own.dialect = Dialect::Script;
  own.models = settings.models;
  own.max_file_bytes = settings.max_file_bytes;
  own.jobs = settings.jobs;
  for (const std::string& name : settings.registries) add(name, own);
}

void Registries::add(const std::string& name, const settings::Settings& settings) {
  const std::optional<std::string> path = path_of_registry(name);
  if (!path) {
    return fail(name, "the active Python environment has no `torch`; name its folder instead");
  }
  workspace::WalkResult found = workspace::walk({*path}, {.jobs = settings.jobs});
  if (!found.errors.empty()) return fail(name, found.errors.front());

  std::vector<Input> inputs;
  for (workspace::FoundFile& file : found.files) inputs.push_back({std::move(file)});
  const Run& run = runs_.emplace_back(load(inputs, settings));
  if (!run.failures.empty()) return fail(name, run.failures.front());
  const std::size_t before = contents_.operators.size() + contents_.unread.size();
  add_operators(run);
  if (run.schemas.empty() && run.signatures.empty()) return fail(name, "it defines no operator");
  if (contents_.operators.size() + contents_.unread.size() == before) {
    fail(name, "none of its operators has a namespace");
  }
}

void Registries::add_operators(const Run& run) {
  const auto name_of = [](const LoadedSchema& loaded) {
    const bool is_known = !loaded.implied_prefix().empty();
    return project::QualifiedName::of(loaded.schema,
                                      is_known ? *loaded.library : project::Namespace{});
  };
  for (const LoadedSchema& loaded : run.schemas) {
    project::QualifiedName name = name_of(loaded);
    if (name.space.kind == project::Namespace::Kind::Literal) {
      contents_.operators.push_back({std::move(name), &loaded.schema});
    }
  }
  for (const LoadedSchema& loaded : run.signatures) contents_.unread.push_back(name_of(loaded));
  for (const auto& [unit, facts] : run.project->units()) {
    for (const registration::OperatorName& name : facts->generated) {
      contents_.unread.push_back(run.project->resolve(unit, name));
    }
  }
  for (const Unread& unread : run.unread) contents_.unread.push_back(unread.name);
}

void Registries::fail(std::string_view name, std::string_view cause) {
  failures_.emplace_back(workspace::FileError("use the registry", name, cause).what());
}

}  // namespace schemacheck::checker
