#include "registration/python/evaluator/registrations.hpp"

#include <algorithm>
#include <utility>
#include "registration/python/evaluator/words.hpp"
#include "support/move_append.hpp"

namespace schemacheck::registration::python::evaluator {
namespace {

/// The undecorated global functions of a module that nothing in the project mentions.
Names unused_functions(const Modules& modules, const Module& module) {
  Words seen;
  Words repeated;
  for (const Syntax node : module.tree().nodes()) {
    if (is_any(node, {Kind::Name, Kind::Text}) && !seen.insert(word_of(node.text())))
      repeated.insert(word_of(node.text()));
  }
  Names unused;
  for (const Syntax top : module.tree().root().children()) {
    const Word name = word_of(top.name().text());
    if (top.is(Kind::Def) && top.decorators().empty() && !repeated.contains(name))
      unused.insert(name);
  }
  for (const FileId file : modules.files()) {
    for (const Word word : modules.index(file).words) {
      if (seen.contains(word)) unused.erase(word);
    }
  }
  return unused;
}

}  // namespace

Registrations::Registrations(const Modules& modules, const Options& options)
    : modules_(modules),
      seeds_(registering_words(modules.wrappers())),
      evaluations_(modules.snapshot().clock(),
                   [&](const Importer& one) {
                     return evaluate_file(modules, one.file, options, one.names);
                   }),
      followed_(modules.snapshot().clock(), [this] { return find_followed(); }),
      importers_(
          modules, [this](FileId file) { return modules_.index(file).has_any(seeds_); },
          [this](const Importer& one) {
            return Importers::Exports{evaluation(one).exports, own_names(one)};
          }) {
  seeds_.insert_each("library _library mutates_args Tag");
  seeds_.insert_each(fake_keywords);
  seeds_.insert(word_of(index::python::schema_decorator));
}

/// The imported names that register, less those that count in every file anyway.
Names Registrations::own_names(const Importer& importer) const {
  Names names = importer.names;
  std::erase_if(names, [&](Word name) { return seeds_.contains(name); });
  return names;
}

const Evaluation& Registrations::evaluation(FileId file) const {
  static const Evaluation nothing;
  const std::optional<Importer>& importer = importers_.of(file);
  return importer ? evaluation(*importer) : nothing;
}

std::set<FunctionId> Registrations::find_followed() const {
  std::set<FunctionId> all;
  for (const Importer& importer : importers_.all()) {
    const std::set<FunctionId>& own = evaluation(importer).followed;
    all.insert(own.begin(), own.end());
  }
  return all;
}

Facts Registrations::facts(FileId file) const {
  const Recorded& recorded = evaluation(file).recorded;
  Facts facts = recorded.sure;
  std::optional<Names> unused;
  for (const auto& [function, open] : recorded.open) {
    if (followed_.get().contains(function)) continue;
    support::move_append(facts.definitions, open.definitions);
    const syntax::python::Tree& tree = modules_.module(file).tree();
    const Syntax top = tree.root().child_at(tree.node(function.second).span().begin);
    if (!unused && !open.skipped.empty())
      unused = unused_functions(modules_, modules_.module(file));
    const bool is_dead =
        unused && top.is(Kind::Def) && unused->contains(word_of(top.name().text()));
    for (const Skipped& skipped : open.skipped)
      facts.skipped.emplace_back(skipped).is_unused = is_dead;
    support::move_append(facts.libraries, open.libraries);
    support::move_append(facts.refusals, open.refusals);
    support::move_append(facts.bindings, open.bindings);
  }
  std::ranges::stable_sort(facts.definitions, {},
                           [](const Definition& one) { return one.statement.span.begin; });
  std::ranges::stable_sort(facts.skipped, {},
                           [](const Skipped& one) { return one.where.span.begin; });
  return facts;
}

}  // namespace schemacheck::registration::python::evaluator
