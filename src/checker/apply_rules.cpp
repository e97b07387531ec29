#include "checker/apply_rules.hpp"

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

}  // namespace

std::vector<Finding> apply_rules(const Model& model, Goal goal, const settings::Settings& settings,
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

}  // namespace schemacheck::checker
