#include "registration/python/callers.hpp"

#include "semantic/python/probes.hpp"

namespace schemacheck::registration::python {
namespace {

Names globals_among(const Module& module, const Words& words) {
  Names names;
  for (const Assignment& global : module.globals().assignments()) {
    if (words.contains(global.word)) names.insert(global.word);
  }
  return names;
}

Names torch_flags() {
  Words words{"__version__"};
  words.insert_each(semantic::python::dispatcher_queries);
  return {words.begin(), words.end()};
}

}  // namespace

Callers::Callers(const Modules& modules, const evaluator::Registrations& registrations)
    : modules_(modules),
      registrations_(registrations),
      renamings_(
          clock_,
          [&](FileId file) { return index::python::Renamings(modules.module(file).tree()); }),
      global_flags_(clock_, [this](FileId file) { return global_flags(file); }),
      flags_(clock_, [this] { return all_flags(); }),
      importers_(
          modules,
          [this](FileId file) {
            return modules_.index(file).has_any(seeds_) || !registrations_.objects(file).empty();
          },
          [this](const Importer& importer) { return exports_of(importer); }) {
  for (const models::NamespaceAlias& alias : modules.wrappers().namespaces)
    seeds_.insert(word_of(last_name(alias.attribute)));
}

Words Callers::candidate_words(const Importer& importer) const {
  Names words = importer.names;
  words.insert(seeds_.begin(), seeds_.end());
  for (const auto& [name, op] : registrations_.objects(importer.file)) words.insert(word_of(name));
  return renamings_.get(importer.file).candidates(std::move(words));
}

Importers::Exports Callers::exports_of(const Importer& importer) const {
  Names names = globals_among(modules_.module(importer.file), candidate_words(importer));
  // A file that imports one of these names is a candidate already.
  std::erase_if(names,
                [&](Word name) { return seeds_.contains(name) || importer.names.contains(name); });
  return {std::move(names)};
}

std::vector<Syntax> Callers::candidates(FileId file) const {
  const std::optional<Importer>& importer = importers_.of(file);
  if (!importer) return {};
  const Words words = candidate_words(*importer);
  std::vector<Syntax> names;
  for (const Syntax node : modules_.module(file).tree().nodes()) {
    if (words.contains(node)) names.push_back(node);
  }
  std::ranges::sort(names, {}, [](Syntax name) { return name.span().begin; });
  return names;
}

Names Callers::global_flags(FileId file) const {
  static const Words signs{"hasattr", "getattr", "AttributeError"};
  if (!modules_.index(file).has_any(signs)) return {};
  const Module& module = modules_.module(file);
  const Words known = renamings_.get(file).candidates(torch_flags());
  return globals_among(module, semantic::python::Probes(module, candidates(file), known).flags());
}

Names Callers::all_flags() const {
  Names flags = torch_flags();
  for (const Importer& importer : importers_.all()) {
    const Names& own = global_flags_.get(importer.file);
    flags.insert(own.begin(), own.end());
  }
  return flags;
}

}  // namespace schemacheck::registration::python
