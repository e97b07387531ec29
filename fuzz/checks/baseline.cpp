#include "checker/baseline.hpp"

#include <string>

#include "checker/job.hpp"
#include "fuzz/checks/checks.hpp"
#include "fuzz/checks/inputs.hpp"
#include "fuzz/support/require.hpp"
#include "workspace/io.hpp"

namespace schemacheck::fuzz {
namespace {

using checker::Baseline;

void require_round_trip(const Baseline::Counts& counts) {
  const std::string text = checker::print_baseline(counts);
  require_json(text);
  require(checker::parse_baseline(text, "known.json") == counts, "a baseline reads back", text);
}

void require_read_or_refused(std::string_view text) {
  Baseline::Counts counts;
  try {
    counts = checker::parse_baseline(text, "known.json");
  } catch (const workspace::FileError& error) {
    const std::string_view message = error.what();
    require(message.find("known.json") != std::string::npos, "a refusal names the file", message);
    return;
  }
  require_round_trip(counts);
}

void require_own_findings_known(std::string_view files, const settings::Settings& settings) {
  checker::Job job({files_of(files)}, settings);
  checker::Run run = job.check().run;
  Baseline baseline("known.json");
  baseline.record(run, {settings.rules});
  require_round_trip(baseline.counts());
  const std::size_t findings = run.findings.size();
  const checker::BaselineUse use = baseline.filter(run, {settings.rules});
  require(run.findings.empty() && use.known == findings && use.stale == 0,
          "a new baseline hides every finding, and has nothing stale");
}

}  // namespace

void check_baseline(std::string_view input) {
  const settings::Settings settings = settings_of(take_variant(input));
  require_read_or_refused(input);
  require_own_findings_known(input, settings);
}

}  // namespace schemacheck::fuzz
