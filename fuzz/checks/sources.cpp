#include <algorithm>
#include <string>

#include "checker/run.hpp"
#include "fixes/fixes.hpp"
#include "fixes/formatting.hpp"
#include "fixes/unified_diff.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/findings.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "support/ascii.hpp"

namespace schemacheck::fuzz {
namespace {

void require_place(support::Location place, const checker::Run& run, std::string_view what) {
  require(place.file < run.files.size(), "a place is in a file of the run", what);
  require_span(place.span, run.files[place.file].source.text(), what);
}

void require_mapping(const registration::Definition& definition, const checker::Run& run) {
  const support::MappedText& mapped = definition.schema;
  require_place(mapped.location(), run, mapped.text());
  for (std::uint32_t at = 0; at < mapped.text().size(); ++at) {
    const char byte = mapped.text()[at];
    if (!support::is_word_part(byte)) continue;
    const support::Location place = mapped.locate(Span{at, at + 1});
    require_place(place, run, mapped.text());
    // Text that is computed, and so cannot be edited, maps to whatever it is computed from.
    if (!mapped.to_file(Fix{true, {{{at, at + 1}, "x"}}})) continue;
    const std::string_view spelling = place.span.in(run.files[place.file].source.text());
    require(spelling.find_first_of(std::string{byte, '\\'}) != std::string_view::npos,
            "a letter maps back to itself or to an escape", mapped.text().substr(at));
  }
}

void require_facts(const checker::Run& run) {
  for (const auto& unit : run.project->units()) {
    for (const registration::Definition& definition : unit->definitions) {
      require_mapping(definition, run);
      require_place(definition.statement, run, "a statement");
    }
  }
  for (const registration::Skipped& skipped : run.skipped) {
    require_place(skipped.where, run, skipped.reason);
  }
}

void require_rendering(const checker::Run& run, const report::TextOptions& options) {
  report::Places places(run.files);
  require_output(options, [&](report::Output& output) {
    if (options.format == report::Format::Sarif) {
      report::write_sarif(output, places, report::list_of(run.findings), run.failures);
    } else if (options.format == report::Format::Json) {
      report::JsonWriter json(output);
      json.object({},
                  [&] { report::write_diagnostics(json, "diagnostics", places, run.findings); });
    } else {
      report::write_text(output, places, report::list_of(run.findings), options);
    }
  });
}

void require_fixes_settle(const std::vector<checker::Input>& inputs,
                          const settings::Settings& settings) {
  checker::Job job({inputs}, settings);
  checker::Outcome outcome = job.check();
  fixes::Refusals refusals;
  const std::vector<fixes::Change> changes = fixes::settle(job, outcome, refusals);
  for (const std::string& failure : outcome.run.failures) {
    require(failure.find("more fixes than") == std::string::npos, "fixes settle", failure);
  }
  require_findings(outcome.run.findings, outcome.run.files);
  for (const fixes::Change& change : changes) {
    require(change.before == inputs[change.file].bytes, "a change starts from the file's bytes");
    require(!fixes::unified_diff("ops", change.before, change.after).empty(),
            "a change has a diff");
  }
}

void require_stable_formatting(std::vector<checker::Input> inputs,
                               const settings::Settings& settings) {
  const checker::Run before = checker::load(inputs, settings);
  std::vector<fixes::Change> changes = fixes::format_files(before, settings);
  if (changes.empty()) return;
  for (fixes::Change& change : changes) {
    inputs[change.file].bytes = std::move(change.after);
    inputs[change.file].file.is_named = true;
  }
  const checker::Run after = checker::load(inputs, settings);
  if (after.failures.size() > before.failures.size()) return;  // it now looks like a binary file
  require(std::ranges::equal(before.schemas, after.schemas, {}, &checker::LoadedSchema::schema,
                             &checker::LoadedSchema::schema),
          "`fmt` keeps every schema");
  require(fixes::format_files(after, settings).empty(), "`fmt` is idempotent");
}

}  // namespace

void check_sources(std::string_view input) {
  settings::Settings settings = settings_of(take_variant(input));
  const std::vector<checker::Input> inputs = files_of(input);
  const checker::Run run = checker::check(inputs, settings);
  require_findings(run.findings, run.files);
  require_facts(run);
  // The length picks one format, and one of the two ways to rewrite a file.
  settings.output.format = static_cast<report::Format>(input.size() % 5);
  require_rendering(run, settings.output);
  if (input.size() % 2 == 0) {
    require_fixes_settle(inputs, settings);
  } else {
    require_stable_formatting(inputs, settings);
  }
}

}  // namespace schemacheck::fuzz
