#include "checker/sources.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <new>

#include "registration/python/opaque_types.hpp"
#include "registration/python/reader.hpp"
#include "registration/yaml/reader.hpp"
#include "support/parallel.hpp"
#include "workspace/io.hpp"

namespace schemacheck::checker {
namespace {

using support::FileId;

bool is_empty(const registration::Facts& facts) {
  return facts.definitions.empty() && facts.skipped.empty() && facts.refusals.empty() &&
         facts.libraries.empty() && facts.bindings.empty() && facts.exports.empty() &&
         facts.uses.empty() && facts.autograd_functions.empty() && facts.autograd_applies.empty() &&
         facts.directive_comments.empty();
}

bool is_named_by_build(const registration::Facts& facts) {
  return std::ranges::any_of(facts.libraries, [](const registration::Library& opened) {
    return opened.library.kind == registration::LibraryNamespace::Kind::FromBuild;
  });
}

}  // namespace

Sources::Sources(workspace::Workspace& workspace, const settings::Settings& settings)
    : workspace_(workspace),
      settings_(settings),
      models_(settings.models),
      options_{.torch = settings.parse.torch,
               .models = settings.models,
               .jobs = settings.jobs,
               .torch_by_file =
                   [this](FileId file) {
                     const auto& required = layout_.requirement(file);
                     return required && !settings_.names_torch ? schema::since(required->oldest)
                                                               : settings_.parse.torch;
                   }},
      cpp_(registration::cpp::make_reader(workspace, options_)),
      python_(registration::python::make_reader(workspace, options_)),
      yaml_(registration::yaml::make_reader(cpp_->symbols())),
      has_opaque_types_(
          workspace.clock(),
          [&workspace] { return registration::python::registers_opaque_types(workspace); }),
      namespace_patterns_(settings.root),
      layout_(workspace),
      build_names_(workspace, layout_,
                   [this](std::string_view path) { return stated_namespace(path); }),
      linker_(workspace.clock(),
              [this](FileId file) {
                if (const registration::Reader* reader = reader_of(file))
                  static_cast<void>(reader->facts(file));
              }),
      analysis_({workspace.clock(), models_, linker_}) {
  for (const auto& [pattern, name] : settings.namespaces) namespace_patterns_.add(pattern);
}

void Sources::skim(FileId file) const {
  if (is_warm_) return;
  try {
    if (const registration::Reader* reader = reader_of(file)) reader->skim(file);
  } catch (const std::bad_alloc&) {
    // Reading its facts fails likewise, and says so.
  }
}

const project::Model& Sources::build_model(bool with_registries, const Progress& progress,
                                           std::vector<std::string>& failures) {
  model_.reset();
  std::vector<project::Sourced<registration::Facts>> units = read_units(progress, failures);
  is_warm_ = true;
  if (with_registries) {
    if (!registries_) registries_.emplace(settings_);
    failures.insert(failures.end(), registries_->failures().begin(), registries_->failures().end());
  }
  model_.emplace(
      std::move(units),
      project::Model::Parts{workspace_,
                            layout_,
                            build_names_,
                            analysis_,
                            {python_->modules(), layout_},
                            with_registries ? registries_->contents() : no_registry_,
                            [this](FileId unit, const auto& definition, TorchRange releases) {
                              return parse_schema(unit, definition, releases);
                            },
                            settings_.parse.torch,
                            workspace_.has_walked()});
  if (linker_.link(*model_)) workspace_.announce(linker_.answers());
  return *model_;
}

registration::Reader* Sources::reader_of(FileId file) const {
  switch (workspace_.language(file)) {
    case support::Language::Cpp: return cpp_.get();
    case support::Language::Python: return python_.get();
    case support::Language::Yaml: return yaml_.get();
    default: return nullptr;
  }
}

std::vector<project::Sourced<registration::Facts>> Sources::read_units(
    const Progress& progress, std::vector<std::string>& failures) const {
  const std::span<const FileId> files = workspace_.files();
  std::vector<project::Sourced<registration::Facts>> units(files.size());
  std::vector<char> is_too_large(files.size());
  const std::size_t total =
      std::ranges::count_if(files, [this](FileId file) { return reader_of(file) != nullptr; });
  std::atomic<std::size_t> done = 0;
  // The languages run side by side, so that each fills the gaps between the steps of the others.
  const std::array<registration::Reader*, 3> readers{python_.get(), cpp_.get(), yaml_.get()};
  support::parallel_for(readers.size(), total > 1 ? settings_.jobs : 1, [&](std::size_t language) {
    readers[language]->prepare();
    support::parallel_for(files.size(), settings_.jobs, [&](std::size_t index) {
      if (reader_of(files[index]) != readers[language]) return;
      try {
        units[index] = {files[index], &readers[language]->facts(files[index])};
        // The model would read the build files on one thread.
        if (!is_warm_ && is_named_by_build(*units[index].fact))
          static_cast<void>(build_names_.of(files[index]));
      } catch (const std::bad_alloc&) {
        is_too_large[index] = 1;
      }
      if (progress) progress("sources", ++done, total);
    });
  });
  for (std::size_t index = 0; index < files.size(); ++index) {
    if (is_too_large[index] == 0) continue;
    failures.emplace_back(
        workspace::FileError("check", workspace_.path(files[index]), "out of memory").what());
  }
  std::erase_if(units, [](const auto& unit) { return !unit.fact || is_empty(*unit.fact); });
  return units;
}

std::string Sources::stated_namespace(std::string_view path) const {
  if (settings_.namespaces.empty()) return {};
  const std::vector<std::size_t> chosen = namespace_patterns_.choosing(path);
  return chosen.empty() ? std::string() : settings_.namespaces[chosen.back()].second;
}

ParseResult Sources::parse_schema(FileId unit, const registration::Definition& definition,
                                  TorchRange releases) const {
  ParseOptions options = parse_options_for(workspace_.path(unit), settings_);
  if (definition.is_lenient && options.dialect == Dialect::Library) {
    options.dialect = Dialect::Script;
  }
  options.torch = definition.guard.narrow(releases);
  ParseResult parsed = parse(definition.schema.text(), options);
  const std::size_t known = options.opaque_types.size();
  for (const Diagnostic& error : parsed.diagnostics()) {
    // A class is registered under its dotted name. One with a fix is a familiar mistake.
    const std::string_view type = error.span.in(definition.schema.text());
    if (error.code == "unknown-type" && !error.fix && type.find('.') != std::string_view::npos) {
      options.opaque_types.emplace_back(type);
    }
  }
  if (options.opaque_types.size() == known || !has_opaque_types_.get()) return parsed;
  return parse(definition.schema.text(), options);
}

}  // namespace schemacheck::checker
