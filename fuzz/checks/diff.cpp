#include "diff/diff.hpp"

#include <algorithm>
#include <string>

#include <schemacheck/call.hpp>
#include <schemacheck/compatibility.hpp>
#include <schemacheck/format.hpp>

#include "diff/render.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/findings.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"

namespace schemacheck::fuzz {
namespace {

void require_comparison(const Schema& before, const Schema& after) {
  const Comparison comparison = compare(before, after);
  for (const Change& change : comparison.changes) {
    require(find_rule(change.code) != nullptr, "a code names a rule", change.code);
    if (change.old_span) require_span(*change.old_span, before.text(), change.message);
    if (change.new_span) require_span(*change.new_span, after.text(), change.message);
  }
  require(comparison.breaking == std::ranges::any_of(comparison.changes, &Change::breaking),
          "a comparison breaks if a change does");
}

/// Calls `callee` with the arguments of `caller`, by name where they are keyword-only.
BindResult call_with(const Schema& caller, const Schema& callee) {
  Call call;
  for (const Argument argument : caller.arguments()) {
    call.arguments.push_back({std::string(argument.is_kwarg_only() ? argument.name() : ""),
                              torch_string(argument.type())});
  }
  return bind_call(callee, call);
}

void require_library_agrees(const checker::Run& before, const checker::Run& after) {
  if (before.schemas.empty() || after.schemas.empty()) return;
  const Schema& first = before.schemas.front().schema;
  const Schema& last = after.schemas.back().schema;
  const Comparison same = compare(last, Schema(last));
  require(same.changes.empty() && same.torch_backward && same.torch_forward,
          "a schema is compatible with itself", last.text());
  require_comparison(first, last);
  const BindResult bound = call_with(first, last);
  require(bound ? bound.binding->arguments.size() == last.arguments().size()
                : !bound.mismatches.empty(),
          "a call binds every argument, or says why not");
}

/// Compares two versions, each of one file, and renders the outcome.
std::size_t count_changed(checker::Input before, checker::Input after,
                          settings::Settings settings) {
  before.file.path.replace(0, 1, "old");
  after.file.path.replace(0, 1, "new");
  before.file.is_named = after.file.is_named = true;
  const std::size_t size = after.bytes->size();
  const diff::Request request{{checker::load({std::move(before)}, settings), "old/"},
                              {checker::load({std::move(after)}, settings), "new/"},
                              size % 4 == 0,
                              "2030-01-01"};
  require_library_agrees(request.before.run, request.after.run);

  settings.allow_breaking = {{.pattern = "lab::b*", .reason = "planned"},
                             {.pattern = "f", .reason = "over", .expires = "2020-01-01"}};
  const std::vector<workspace::File> files{
      request.before.run.files.front(), request.after.run.files.front(), {"schemacheck.toml"}};
  const diff::Outcome outcome = diff::compare_sides(request, settings);
  std::vector<support::Finding> findings = outcome.diagnostics;
  for (const diff::OperatorOutcome& changed : outcome.operators) {
    for (const diff::PlacedChange& change : changed.changes) findings.push_back(change.finding);
  }
  require_findings(findings, files);

  settings.output.format = static_cast<report::Format>(size % 6);
  report::Places places(files);
  require_output(settings.output, [&](report::Output& output) {
    diff::write_outcome(output, places, outcome, settings.output, request.after.run.failures);
  });
  return outcome.operators.size();
}

}  // namespace

void check_diff(std::string_view input) {
  const settings::Settings settings = settings_of(take_variant(input));
  const std::vector<checker::Input> files = files_of(input);
  if (files.empty()) return;
  if (files.size() > 1) count_changed(files.front(), files.back(), settings);
  require(count_changed(files.back(), files.back(), settings) == 0,
          "a registry against itself is empty");
}

}  // namespace schemacheck::fuzz
