#include "checker/model_results.hpp"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "checker/excuses.hpp"
#include "checker/subjects.hpp"
#include "rules/apply.hpp"
#include "support/parallel.hpp"

namespace schemacheck::checker {
namespace {

using project::Model;
using registration::Origin;
using support::Finding;

/// The findings of the refusals that leave an operator undefined.
std::vector<Finding> losses_of(const Model& model) {
  std::set<std::pair<support::FileId, std::uint32_t>> places;
  for (const auto& unit : model.units()) {
    for (const registration::Refusal& refusal : unit->refusals) {
      if (refusal.lost) places.emplace(refusal.finding.file, refusal.finding.diagnostic.span.begin);
    }
  }
  if (places.empty()) return {};
  RuleSet refusing;
  refusing.enable("registration");
  std::vector<Finding> findings = detail::rules::check_project(model, refusing);
  std::erase_if(findings, [&](const Finding& finding) {
    return !places.contains({finding.file, finding.diagnostic.span.begin});
  });
  return findings;
}

void hand_out_definition(const Model& model, const Model::Parsed& parsed, Goal goal,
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

std::vector<Finding> judge(const Model& model, Goal goal, const settings::Settings& settings,
                           const Progress& progress) {
  std::vector<Finding> findings;
  for (const Model::Parsed& parsed : model.definitions()) {
    if (parsed->origin == Origin::Signature) continue;
    for (const Diagnostic& error : parsed.result.diagnostics()) {
      findings.push_back(parsed->schema.locate(error));
    }
    const std::optional<project::Requirement>& required = model.requirement(parsed.unit);
    if (!parsed.result || !required || settings.names_torch || goal == Goal::Load) continue;
    const ParseResult older = model.parse_for(parsed, schema::since(required->oldest));
    for (const Diagnostic& error : older.diagnostics())
      findings.emplace_back(parsed->schema.locate(error)).is_of_older_releases = true;
  }
  if (goal == Goal::Load) {
    move_append(findings, losses_of(model));
    excuse_errors(model, settings.names_torch, findings);
    return findings;
  }
  const std::span<const project::Operator> operators = model.operators();
  std::vector<std::vector<Finding>> found(operators.size() + 1);
  std::atomic<std::size_t> done = 0;
  support::parallel_for(found.size(), settings.jobs, [&](std::size_t task) {
    if (task == 0) {
      found[task] = detail::rules::check_project(model, settings.rules);
    } else if (const project::Operator& op = operators[task - 1]; !op.is_from_registry()) {
      found[task] = detail::rules::check_operator(op, model, settings.rules);
      for (Finding& finding : found[task]) {
        finding.op = spelt_name(op.definition->schema.text(), op.definition->library);
      }
    }
    if (progress && task > 0) progress("operators", ++done, operators.size());
  });
  for (std::vector<Finding>& some : found) move_append(findings, std::move(some));
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.needs_selection && !settings.selected.contains(finding.diagnostic.code);
  });
  excuse_errors(model, settings.names_torch, findings);
  return findings;
}

void hand_out(const Model& model, Goal goal, std::vector<FileResult>& results, Run& run) {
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
    hand_out_definition(model, parsed, goal, results, run);
  }
  for (const project::Named<registration::Skipped>& skipped : model.skipped()) {
    run.skipped.push_back(*skipped.fact);
    if (goal == Goal::Load && !skipped->is_unused && !skipped->only_binds)
      run.unread.push_back({skipped.unit, skipped.name});
  }
}

}  // namespace schemacheck::checker
