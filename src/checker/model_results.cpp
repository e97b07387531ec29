#include "checker/model_results.hpp"

#include <set>
#include <utility>

namespace schemacheck::checker {
namespace {

using project::Model;
using registration::Origin;

void distribute_definition(const Model& model, const Model::Parsed& parsed, Goal goal,
                           std::vector<FileResult>& results, Run& run) {
  const registration::Definition& definition = *parsed.fact;
  const support::Location where = definition.schema.location();
  const bool is_signature = definition.origin == Origin::Signature;
  FileResult& result = results[where.file];
  if (is_signature) {
    run.skipped.push_back({where,
                           definition.why_signature + ", so only the Python signature is checked",
                           definition.library, project::name_of_broken(definition.schema.text())});
  } else {
    ++result.tally.schemas;
    result.tally.parsed += parsed.result ? 1 : 0;
  }
  if (goal != Goal::Load) return;
  if (parsed.result) {
    (is_signature ? run.signatures : result.schemas)
        .push_back({where.file, *parsed.result, &definition, where.span.begin, &parsed.library,
                    model.purpose(where.file) == project::Purpose::Test});
  } else {
    const std::string name = project::name_of_broken(definition.schema.text());
    run.unread.push_back({where.file, project::QualifiedName::of(name, parsed.library)});
  }
}

}  // namespace

void distribute(const Model& model, Goal goal, std::vector<FileResult>& results, Run& run) {
  const auto add_statements = [&](const auto& facts) {
    for (const auto& fact : facts) {
      if (fact.statement.span.empty()) continue;
      results[fact.statement.file].statements.push_back(fact.statement.span);
    }
  };
  std::set<std::pair<support::FileId, std::uint32_t>> refused;
  for (const auto& [unit, facts] : model.units()) {
    results[unit].directive_comments = facts->directive_comments;
    add_statements(facts->definitions);
    add_statements(facts->bindings);
    add_statements(facts->refusals);
    add_statements(facts->uses);
    for (const registration::Refusal& refusal : facts->refusals) {
      if (!refusal.lost) continue;
      if (goal == Goal::Load) run.unread.push_back({unit, model.resolve(unit, *refusal.lost)});
      const bool is_new =
          refused.emplace(refusal.statement.file, refusal.statement.span.begin).second;
      if (is_new && refusal.lost->written.text() != "*")
        ++results[refusal.statement.file].tally.schemas;
    }
  }
  for (const Model::Parsed& parsed : model.definitions()) {
    distribute_definition(model, parsed, goal, results, run);
  }
  for (const project::Named<registration::Skipped>& skipped : model.skipped()) {
    run.skipped.push_back(*skipped.fact);
    if (goal == Goal::Load && !skipped->is_unused && !skipped->only_binds)
      run.unread.push_back({skipped.unit, skipped.name});
  }
}

}  // namespace schemacheck::checker
